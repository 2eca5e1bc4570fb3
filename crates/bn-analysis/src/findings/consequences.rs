//! Signs, paths, blankets and the config's effects, laid out for the files and the page.

use bn_graph::Edge;
use bn_report::report::EffectResult;

use super::Findings;
use crate::{effects, relations};

impl Findings<'_> {
    pub(super) fn add_relations(&mut self) {
        let (context, posterior) = (self.context, self.posterior);
        let (signs, pairs) = rayon::join(
            || relations::signs(context, posterior),
            || relations::pairs(posterior, context.model.target.timing()),
        );
        let nodes = posterior.edges.nodes();
        let by_edge = |(at, value)| (Edge::new(at / nodes, at % nodes), value);
        self.sign = Some(self.laid_out(signs.unwrap_or_default(), f64::NAN));
        self.reaches = Some(self.laid_out((0..).zip(pairs.reaches).map(by_edge), 0.0));
        self.blanket = Some(self.laid_out((0..).zip(pairs.blanket).map(by_edge), 0.0));
    }

    /// The config's effects, and warnings about them.
    pub(super) fn effects(&self) -> (Vec<EffectResult>, Vec<String>) {
        let (mut results, mut warnings) = (Vec::new(), Vec::new());
        for settings in &self.model.config.effects {
            match effects::estimate(self.context, self.posterior, settings) {
                Ok(effects) => results.extend(effects.iter().map(effects::Effect::for_report)),
                Err(error) => {
                    warnings.push(format!("No effect of {:?} is shown: {error}", settings.cause))
                }
            }
        }
        (results, warnings)
    }
}
