use bn_report::export::{EdgeEstimates, dot, graphml};
use bn_report::figure::{
    Axis, Chart, Interval, Link, Network, NetworkStyle, Reference, Series, Sign, compare_runs,
    differences, heat_map,
};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{AWKWARD, chain, numbered, owned, texts};

#[test]
fn names_stay_text_in_every_figure() {
    let (names, matrix) = (owned(&AWKWARD), chain(AWKWARD.len()));
    let lines = AWKWARD.map(|name| Series::line(name, [(0.0, 0.0), (1.0, 1.0)]));
    for figure in [
        heat_map(&names, &matrix),
        Network::consensus(&names, &[], &matrix, false, 0.5).figure(NetworkStyle::default()),
        Chart::new(Axis::linear("x"), Axis::linear("y")).all_series(lines).figure(),
        Chart::new(Axis::categories(AWKWARD), Axis::linear("y")).figure(),
    ] {
        let shown = texts(&figure.title("<b>\u{1}").stamp("Simulated & so on").svg(), "text");
        for name in AWKWARD.into_iter().chain(["<b>\u{fffd}", "Simulated & so on"]) {
            assert!(shown.iter().any(|text| text == name), "{name} is not among {shown:?}");
        }
    }
}

#[test]
fn a_direction_is_decided_by_nine_tenths_or_by_time() {
    let names = numbered(3);
    let matrix = [0.0, 0.25, 0.0, 0.5, 0.0, 0.0, 0.25, 0.875, 0.0];
    let link = |from, to, probability: f64, backward: f64, undecided| Link {
        from,
        to,
        probability,
        forward: probability - backward,
        backward,
        undecided,
        ..Link::default()
    };
    let links = |dynamic| Network::consensus(&names, &[], &matrix, dynamic, 0.5).links;
    assert_eq!(links(false), [link(1, 0, 0.75, 0.25, true), link(2, 1, 0.875, 0.0, false)]);
    assert_eq!(links(true), [link(1, 0, 0.5, 0.0, false), link(2, 1, 0.875, 0.0, false)]);
}

#[test]
fn diffuse_posteriors_give_bounded_figures_that_say_so() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let names = numbered(220);
    let matrix: Vec<f64> = (0..220 * 220).map(|_| rng.random_range(0.05..0.3)).collect();
    let style = NetworkStyle { hide_below: 0.9, ..NetworkStyle::default() };
    let network = Network::consensus(&names, &[], &matrix, false, 0.05).figure(style).svg();
    assert_eq!(network.matches("class=\"link\"").count(), 2_000);
    assert!(network.contains("Only the 2000 most probable of 24090 links"));
    let map = heat_map(&names, &matrix).svg();
    assert!(map.len() < 300_000 && map.contains("Each block of 2 × 2"));
}

#[test]
fn a_grid_shares_its_legend_and_colours() {
    let chart = |names: &[&str]| {
        let lines = names.iter().map(|&name| Series::line(name, [(0.0, 0.0), (1.0, 1.0)]));
        Chart::new(Axis::linear("x"), Axis::linear("y")).all_series(lines)
    };
    let svg = Chart::grid(&[chart(&["first", "second"]), chart(&["second"])], 2).svg();
    assert_eq!(texts(&svg, "text").iter().filter(|text| *text == "second").count(), 1);
    assert_eq!(["#0072b2", "#d55e00"].map(|colour| svg.matches(colour).count()), [2, 3]);
}

#[test]
fn empty_and_undefined_data_give_valid_figures() {
    let odd = [0.0, -1.0, f64::NAN, f64::INFINITY, 1.0, 1.0];
    let points = odd.map(|value| (1.0, value));
    let intervals = odd.map(|value| Interval { at: 1.0, value, low: 0.0, high: f64::INFINITY });
    let mut figures = vec![
        heat_map(&[], &[]),
        Network::default().figure(NetworkStyle::default()),
        Chart::grid(&[], 2),
    ];
    for axis in
        [Axis::linear(""), Axis::log(""), Axis::log("").range(0.0, 0.0), Axis::categories([""; 0])]
    {
        let empty = Chart::new(axis.clone(), axis).reference(Reference::Horizontal(0.0), "zero");
        let series = [
            Series::line("", []),
            Series::step("a", points),
            Series::scatter("b", points),
            Series::band("c", intervals),
            Series::intervals("d", intervals),
        ];
        figures.extend([empty.figure(), empty.all_series(series).figure()]);
    }
    for svg in figures.iter().map(|figure| figure.svg()) {
        texts(&svg, "text");
        let saturated = (i64::MAX / 10).to_string();
        assert!(["NaN", "inf", &saturated].iter().all(|bad| !svg.contains(bad)), "{svg}");
    }
}

#[test]
fn a_link_tells_each_direction_and_a_sure_one_outlasts_the_slider() {
    let (names, matrix) = (numbered(2), [0.0, 0.97, 0.0299999, 0.0]);
    let svg = Network::consensus(&names, &[], &matrix, false, 0.5).figure(Default::default()).svg();
    assert_eq!(texts(&svg, "title")[0], "V0 → V1: 0.970 · V1 → V0: 0.030 · either way: 1.000");
    assert!(svg.contains("data-p=\"1\""));
    let sampled = Network::consensus(&names, &[], &[0.0, 0.6, 0.41, 0.0], false, 0.5);
    let title = &texts(&sampled.figure(Default::default()).svg(), "title")[0];
    assert_eq!(title, "V0 → V1: 0.600 · V1 → V0: 0.410 · either way: 1.000");
}

#[test]
fn only_a_clear_sign_is_drawn_as_one() {
    let (names, mut matrix, mut sign) = (numbered(6), chain(6), [f64::NAN; 36]);
    let signed = |matrix: &[f64], sign: &[f64]| {
        Network::consensus(&names, &[], matrix, false, 0.5).with_signs(matrix, sign)
    };
    assert!(signed(&matrix, &sign).links.iter().all(|link| link.sign.is_none()));

    (sign[1], sign[8], sign[15]) = (0.9, -0.8, 0.7);
    // The two directions of the last link agree on its sign.
    (matrix[29], matrix[34], sign[29], sign[34]) = (0.5, 0.5, -0.7, -1.0);
    let network = signed(&matrix, &sign);
    let expected =
        [Sign::Activation, Sign::Inhibition, Sign::Unclear, Sign::Unclear, Sign::Inhibition];
    assert_eq!(Vec::from_iter(network.links.iter().map(|link| link.sign)), expected.map(Some));

    let svg = network.figure(NetworkStyle::default()).svg();
    let drawing = svg.split_once("class=\"legend\"").unwrap().0;
    let heads =
        drawing.split("class=\"head\" d=").skip(1).map(|rest| rest.split_once('z').unwrap().0);
    assert_eq!(std::collections::HashSet::<_>::from_iter(heads).len(), 3);
    assert_eq!(drawing.matches("class=\"badge\"").count(), 1);
    assert!(texts(&svg, "text").contains(&"Inhibition".into()));
    let dot = dot(&network);
    let marks = ["arrowhead=tee", "arrowhead=odiamond", "1.00 (−)"];
    assert_eq!(marks.map(|mark| dot.matches(mark).count()), [1, 2, 1]);
    assert_eq!(texts(&graphml(&network), "data").iter().filter(|t| *t == "inhibition").count(), 2);
}

#[test]
fn two_runs_are_matched_by_name_and_differ_only_beyond_their_errors() {
    let (ours, theirs) = (owned(&["A", "B", "C"]), owned(&["C", "B", "D"]));
    let first = EdgeEstimates {
        names: &ours,
        probability: &[0.0, 1.0, 0.0, 0.0, 0.0, 0.9, 0.0, 0.1, 0.0],
        mcse: &[0.0; 9],
        ..Default::default()
    };
    let second = EdgeEstimates {
        names: &theirs,
        probability: &[0.0, 0.25, 1.0, 0.2, 0.0, 0.0, 0.0, 0.0, 0.0],
        mcse: &[0.1; 9],
        ..Default::default()
    };
    let found = differences(&first, &second);
    let found = Vec::from_iter(found.iter().map(|found| (found.edge, found.is_clear())));
    assert_eq!(found, [((1, 2), true), ((2, 1), false)]);
    let shown = texts(&compare_runs([("<a>", &first), ("b", &second)]).svg(), "text");
    assert_eq!(Vec::from_iter(shown.iter().filter(|text| text.contains('→'))), ["B → C"]);
    assert!(compare_runs([("a", &first), ("b", &first)]).svg().contains("No edge differs"));
}
