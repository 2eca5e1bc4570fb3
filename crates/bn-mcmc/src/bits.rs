//! Arithmetic on the bits of words and floats.

/// The members of a subset, ascending.
#[inline]
pub(crate) fn members(mut subset: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (subset != 0).then(|| subset.trailing_zeros() as usize)?;
        subset &= subset - 1;
        Some(member)
    })
}

/// 2^`exponent`, or 0 if that is below the range of a float. It must not be above it.
#[inline(always)]
pub(crate) fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits((exponent.wrapping_add(1023).max(0) as u64) << 52)
}
