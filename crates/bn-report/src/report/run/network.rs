//! The links between the variables.

use super::data::RunReport;
use crate::estimates::EdgeEstimates;
use crate::figure::{Figure, Network, NetworkStyle};
use crate::report::section::Section;

/// The probability from which a link belongs to the consensus network.
const CONSENSUS: f64 = 0.5;
/// The low end of the network's slider.
const WEAKEST_LINK: f64 = 0.05;

impl RunReport<'_> {
    /// The links with a probability of one half or more.
    pub fn consensus(&self) -> Network<'_> {
        self.links_from(CONSENSUS)
    }

    pub(super) fn consensus_figure(&self) -> Figure {
        self.network_figure(&self.consensus())
    }

    pub(super) fn network_section(&self) -> Section {
        let (mut section, network) = (Section::new("Network"), self.links_from(WEAKEST_LINK));
        if !self.adjusted_for.is_empty() {
            section = section.prose(&format!(
                "Every finding is adjusted for these variables, which are not drawn or listed: {}.",
                self.adjusted_for.join(", ")
            ));
        }
        let mut caption = String::from(if self.edges.dynamic {
            "A link runs from one time point to the next."
        } else {
            "A link's probability counts both directions. It has a head where one direction holds \
             nine tenths of that, and is dashed otherwise."
        });
        if network.has_signs() {
            caption += " An arrowhead means that the parent raises its child and a bar that it \
                        lowers it, with a probability of 0.9 or more. A diamond claims neither.";
        }
        if !self.doubtful().is_empty() {
            caption += " Orange links have not settled.";
        }
        section.network(&self.network_figure(&network), &caption, WEAKEST_LINK, CONSENSUS)
    }

    /// Adds to a network what the run knows of its signs, and of the edges in doubt.
    pub(super) fn annotated<'a>(&self, network: Network<'a>) -> Network<'a> {
        let network = network.with_unsettled(self.doubtful());
        match self.edges.sign {
            Some(sign) => network.with_signs(self.edges.probability, sign),
            None => network,
        }
    }

    /// Links too weak for the consensus are hidden in it.
    fn network_figure(&self, network: &Network) -> Figure {
        let style = NetworkStyle { hide_below: CONSENSUS, ..NetworkStyle::default() };
        self.stamped(network.figure(style))
    }

    fn links_from(&self, threshold: f64) -> Network<'_> {
        let EdgeEstimates { names, probability, dynamic, .. } = self.edges;
        self.annotated(Network::consensus(names, self.classes, probability, dynamic, threshold))
    }
}
