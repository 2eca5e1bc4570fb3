//! Telling the steps of a time course from its holes.

/// The longest time that counts as one step, in courses of these ascending times.
///
/// A design such as 0, 5, 15 and 60 minutes widens its steps, and each is one step. A course that
/// keeps coming back to its shortest step was meant to be regular, and a longer one is a hole.
pub(super) fn longest_step(courses: &[Vec<f64>]) -> f64 {
    let intervals = || courses.iter().flat_map(|times| times.windows(2));
    let shortest = intervals().map(|pair| pair[1] - pair[0]).fold(f64::INFINITY, f64::min);
    // Months and measured times vary a little.
    let longest = 1.5 * shortest;
    let is_step = |pair: &&[f64]| pair[1] - pair[0] <= longest;
    let comes_back = |times: &Vec<f64>| times.windows(2).skip_while(is_step).any(|p| is_step(&p));
    let mut starts = Vec::from_iter(intervals().filter(is_step).map(|pair| pair[0]));
    let is_common = 10 * starts.len() >= intervals().count();
    starts.sort_unstable_by(f64::total_cmp);
    starts.dedup();
    let is_regular = is_common && starts.len() >= 4 && courses.iter().any(comes_back);
    if is_regular { longest } else { f64::INFINITY }
}
