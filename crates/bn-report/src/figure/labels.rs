//! Names cut to the length of a label.

use std::collections::HashMap;

/// The characters kept at each end of a long name. Related names tend to differ at an end.
const KEPT: usize = 16;
/// The characters kept on each side of a difference in the middle.
const CONTEXT: usize = 3;

/// The names with the middle cut out of the long ones. Different names keep different labels.
pub(super) fn labels(names: &[impl AsRef<str>]) -> Vec<String> {
    let mut labels = Vec::from_iter(names.iter().map(|name| name.as_ref().to_owned()));
    let mut same_ends = HashMap::<_, Vec<(usize, Vec<char>)>>::new();
    for (index, name) in labels.iter().enumerate() {
        let name = Vec::from_iter(name.chars());
        if name.len() > 2 * KEPT + 1 {
            let (head, rest) = name.split_at(KEPT);
            let (middle, tail) = rest.split_at(rest.len() - KEPT);
            let ends = (String::from_iter(head), String::from_iter(tail));
            same_ends.entry(ends).or_default().push((index, middle.to_vec()));
        }
    }
    for ((head, tail), middles) in same_ends {
        let first = &middles[0].1;
        let others = || middles.iter().map(|(_, middle)| middle).filter(|&middle| middle != first);
        let before = others().map(|other| shared(first.iter(), other.iter())).min();
        let after = others().map(|other| shared(first.iter().rev(), other.iter().rev())).min();
        let shortest = others().map(Vec::len).fold(first.len(), usize::min);
        for (index, middle) in &middles {
            let kept = match before.zip(after) {
                Some((before, after)) => excerpt(middle, before, after.min(shortest - before)),
                None => "…".into(),
            };
            labels[*index] = format!("{head}{kept}{tail}");
        }
    }
    labels
}

/// How many characters agree before the first difference.
fn shared<'a>(one: impl Iterator<Item = &'a char>, other: impl Iterator<Item = &'a char>) -> usize {
    one.zip(other).take_while(|(a, b)| a == b).count()
}

/// `text` without most of its first `before` and last `after` characters.
fn excerpt(text: &[char], before: usize, after: usize) -> String {
    let [before, after] = [before, after].map(|count| count.saturating_sub(CONTEXT));
    let mark = |cut: usize| if cut > 0 { "…" } else { "" };
    let kept = String::from_iter(&text[before..text.len() - after]);
    format!("{}{kept}{}", mark(before), mark(after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_keep_the_part_in_which_they_differ() {
        let name =
            |site| format!("phosphorylated_protein_kinase_{site}_normalised_to_total_protein");
        let lone = "a_name_that_is_far_too_long_for_any_label".to_owned();
        let expected = [
            "phosphorylated_p…se_S473_no…to_total_protein",
            "phosphorylated_p…se_T308_no…to_total_protein",
            "a_name_that_is_f…ng_for_any_label",
            "ERK",
        ];
        assert_eq!(labels(&[name("S473"), name("T308"), lone, "ERK".into()]), expected);
        let repeats = labels(&[40, 41, 50].map(|length| "a".repeat(length)));
        assert!(repeats[0] != repeats[1] && repeats[1] != repeats[2], "{repeats:?}");
    }
}
