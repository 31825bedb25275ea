//! One power of four bases at once, each in a lane of the processor's vectors.
//!
//! An integer is read as a polynomial in 2^25, and squared by Karatsuba's method with no carries;
//! one pass at the end carries. Each level of the method adds two limbs, so after at most 7 levels a
//! limb still has 32 bits. Coefficients are kept modulo 2^64, which loses nothing, since a true one
//! is a sum of fewer than 2^13 products of 50 bits.

use std::ops::RangeInclusive;

use multiversion::multiversion;
use num_bigint::BigUint;

use super::big;
use super::lanes::{LANES, Lanes, keep_lanes};

const LIMB_BITS: usize = 25;
const LIMB_MASK: u64 = (1 << LIMB_BITS) - 1;
/// Limbs in a block. The product of two blocks fits the registers.
const BLOCK: usize = 4;
/// Up to so many blocks, a square is found as at school.
const SHORT: usize = 12;
const LONGEST_ROOT: usize = (SHORT << 7) * BLOCK * LIMB_BITS;
/// The lengths in bits of the powers that are found here. Outside them [`big::power`] is faster.
const LENGTHS: RangeInclusive<u64> = 8192..=2 * LONGEST_ROOT as u64;
const LONGEST_BASE: u64 = 1024;

type Block = [Lanes; BLOCK];
const ZERO: Block = [Lanes::ZERO; BLOCK];

/// Whether [`of`] can raise bases up to this one, and gains by it.
pub(crate) fn suit(base: &BigUint, exponent: u64) -> bool {
    base.bits() <= LONGEST_BASE && LENGTHS.contains(&base.bits().saturating_mul(exponent))
}

/// Each base to the power `exponent`.
pub(crate) fn of(bases: &[BigUint], exponent: u64) -> Vec<BigUint> {
    match bases.iter().max() {
        Some(greatest) if (2..=LANES).contains(&bases.len()) && suit(greatest, exponent) => {
            let powers = raise(bases, greatest.bits(), exponent);
            (0..bases.len()).map(|lane| integer_of(powers.as_flattened(), lane)).collect()
        }
        _ => bases.iter().map(|base| big::power(base, exponent)).collect(),
    }
}

fn limbs_of(values: &[BigUint], bits: u64) -> Vec<Block> {
    let mut blocks = vec![ZERO; (bits as usize).div_ceil(BLOCK * LIMB_BITS)];
    for (index, limbs) in blocks.as_flattened_mut().iter_mut().enumerate() {
        for (limb, value) in limbs.0.iter_mut().zip(values) {
            *limb =
                (value >> (index * LIMB_BITS)).iter_u64_digits().next().unwrap_or(0) & LIMB_MASK;
        }
    }
    blocks
}

fn integer_of(limbs: &[Lanes], lane: usize) -> BigUint {
    let mut words = vec![0; limbs.len() * LIMB_BITS / 32 + 2];
    let (mut waiting, mut bits, mut at) = (0, 0, 0);
    for limb in limbs {
        waiting |= limb.0[lane] << bits;
        words[at] = waiting as u32;
        bits += LIMB_BITS;
        let full = bits / 32;
        (waiting, bits, at) = (waiting >> (32 * full), bits % 32, at + full);
    }
    words[at] = waiting as u32;
    BigUint::new(words)
}

/// No base has more than `bits` bits.
fn raise(bases: &[BigUint], bits: u64, exponent: u64) -> Vec<Block> {
    let base = limbs_of(bases, bits);
    // One allocation serves throughout, since fresh pages cost more than the arithmetic on them.
    let longest_root = ((bits * (exponent / 2)) as usize).div_ceil(BLOCK * LIMB_BITS);
    let mut room = vec![ZERO; 5 * longest_root + base.len() + 2 * SHORT];
    let (result, rest) = room.split_at_mut(2 * longest_root + base.len());
    let (root, spare) = rest.split_at_mut(longest_root);
    let mut length = base.len();
    result[..length].copy_from_slice(&base);
    for index in (0..exponent.ilog2()).rev() {
        root[..length].copy_from_slice(&result[..length]);
        square(&root[..length], &mut result[..2 * length], spare);
        length = carry(&mut result[..2 * length]);
        if exponent >> index & 1 == 1 {
            multiply(&mut result[..length + base.len()], &base);
            length = carry(&mut result[..length + base.len()]);
        }
    }
    room.truncate(length);
    room
}

/// Turns coefficients into limbs, for which they have room, and gives the length in blocks.
#[multiversion(targets("x86_64+avx2"))]
fn carry(blocks: &mut [Block]) -> usize {
    let mut carried = Lanes::ZERO;
    for limbs in blocks.as_flattened_mut() {
        let total = *limbs + carried;
        *limbs = total & Lanes::all(LIMB_MASK);
        carried = total >> LIMB_BITS;
    }
    1 + blocks.iter().rposition(|block| *block != ZERO).unwrap_or(0)
}

/// In place, from the top down. `long` ends in as many free blocks as `short` has.
#[multiversion(targets("x86_64+avx2"))]
fn multiply(long: &mut [Block], short: &[Block]) {
    let length = long.len() - short.len();
    long[length..].fill(ZERO);
    for column in (0..long.len() - 1).rev() {
        let mut sums = [Lanes::ZERO; 2 * BLOCK];
        for index in 0..short.len().min(column + 1) {
            add_product(&mut sums, &short[index], &long[column - index]);
        }
        for limb in 0..BLOCK {
            long[column][limb] = sums[limb];
            long[column + 1][limb] = long[column + 1][limb] + sums[BLOCK + limb];
        }
    }
}

/// (low + high·x)² = low² + ((low + high)² − low² − high²)·x + high²·x².
/// `result` is twice as long as `blocks`, and `spare` is room to work in.
#[multiversion(targets("x86_64+avx2"))]
fn square(blocks: &[Block], result: &mut [Block], spare: &mut [Block]) {
    if blocks.len() <= SHORT {
        return square_short(blocks, result);
    }
    let half = blocks.len().div_ceil(2);
    let (low, high) = blocks.split_at(half);
    let (middle, spare) = spare.split_at_mut(2 * half);
    let (low_square, high_square) = result.split_at_mut(2 * half);
    // Until the square of `low` is found, its place holds the sum.
    let sum = &mut low_square[..half];
    sum[half - 1] = low[half - 1];
    for index in 0..high.len() {
        for limb in 0..BLOCK {
            sum[index][limb] = low[index][limb] + high[index][limb];
        }
        keep_lanes();
    }
    square(sum, middle, spare);
    square(low, low_square, spare);
    square(high, high_square, spare);
    // The middle term lands on the second and third quarters of the result.
    let (first, second) = low_square.split_at_mut(half);
    let (third, fourth) = high_square.split_at_mut(half);
    let (middle_low, middle_high) = middle.split_at(half);
    for index in 0..half {
        let fourth = fourth.get(index).unwrap_or(&ZERO);
        for limb in 0..BLOCK {
            let shared = second[index][limb] - third[index][limb];
            second[index][limb] = middle_low[index][limb] - first[index][limb] + shared;
            third[index][limb] = middle_high[index][limb] - fourth[limb] - shared;
        }
        keep_lanes();
    }
}

/// Column by column. A product of two different blocks is found once and doubled.
#[inline(always)]
fn square_short(blocks: &[Block], result: &mut [Block]) {
    let mut spill = ZERO;
    for (column, block) in result.iter_mut().enumerate() {
        let mut sums = [Lanes::ZERO; 2 * BLOCK];
        let mut rest =
            &blocks[(column + 1).saturating_sub(blocks.len())..blocks.len().min(column + 1)];
        while let [first, between @ .., last] = rest {
            add_product(&mut sums, first, last);
            rest = between;
        }
        for sum in &mut sums {
            *sum = *sum + *sum;
        }
        if let [centre] = rest {
            add_product(&mut sums, centre, centre);
        }
        for limb in 0..BLOCK {
            block[limb] = sums[limb] + spill[limb];
            spill[limb] = sums[BLOCK + limb];
        }
    }
}

#[inline(always)]
fn add_product(sums: &mut [Lanes; 2 * BLOCK], a: &Block, b: &Block) {
    for i in 0..BLOCK {
        for j in 0..BLOCK {
            sums[i + j] = sums[i + j] + a[i].low_product(b[j]);
        }
    }
    keep_lanes();
}

#[cfg(test)]
mod tests {
    use num_traits::Pow;

    use super::*;

    fn full(bits: usize) -> BigUint {
        (BigUint::from(1u8) << bits) - 1u8
    }

    #[test]
    fn they_agree_with_num_bigint_on_both_sides_of_each_limit() {
        for bits in [2, 25, 101, 1024, 1025] {
            let bases = [full(bits), 0u8.into(), full(bits) / 3u8, full(bits) - 1u8];
            let [least, most] = [LENGTHS.start(), LENGTHS.end()].map(|end| end / bits as u64);
            for exponent in (least..least + 9).chain([0, 1, 3 * least + 1, most, most + 1]) {
                let bases = &bases[..2 + exponent as usize % 3];
                let expected: Vec<_> = bases.iter().map(|base| Pow::pow(base, exponent)).collect();
                assert!(of(bases, exponent) == expected, "{bits} bits to the {exponent}");
            }
        }
    }

    #[test]
    fn the_greatest_sums_and_coefficients_fit() {
        let squared = raise(&[full(LONGEST_ROOT)], LONGEST_ROOT as u64, 2);
        assert!(integer_of(squared.as_flattened(), 0) == full(LONGEST_ROOT).pow(2u8));
    }
}
