//! A histogram, a prefix sum and a sort of a million elements.

use super::{Built, Contents};
use crate::support::Project;

const COUNT: usize = 1_000_000;
/// The groups of each kernel that shares out a whole buffer, and the threads of a group.
const GROUPS: u32 = 4;
const THREADS: usize = 256;

#[test]
fn a_histogram_a_prefix_sum_and_a_sort_are_right() {
    let project = Project::with_library(include_str!("million.hlsl"));
    project.run(&["wgsl", "out", "--entry", "lib.hlsl"]).exits(0);
    let (built, mut device) = (Built::of(&project), crate::support::gpu());
    let step = |state: &u32| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    let keys = Vec::from_iter(std::iter::successors(Some(7), step).take(COUNT));
    let threads = GROUPS as usize * THREADS;
    let mut run = |kernels: &[&str], sums: &[u32], wanted: &str| {
        let groups = |kernel: &str| if kernel == "ScanTotals" { 1 } else { GROUPS };
        let dispatches = Vec::from_iter(kernels.iter().map(|&it| (it, [groups(it), 1, 1])));
        let contents = |name: &str, _: &[&registry::Uniform]| {
            let words = match name {
                "Keys" => keys.clone(),
                "Sorted" => vec![0; COUNT],
                "Sums" => sums.to_vec(),
                "Totals" => vec![0; threads],
                _ => vec![0; 256],
            };
            Contents { words, image: None }
        };
        let results = built.run(&mut device, &dispatches, contents).unwrap();
        results.into_iter().find(|(name, _)| name == wanted).unwrap().1
    };

    let mut histogram = vec![0; 256];
    keys.iter().for_each(|key| histogram[(key >> 24) as usize] += 1);
    assert_eq!(run(&["CountTopBytes"], &[], "Histogram"), histogram);

    let scan = ["SumShares", "ScanTotals", "ScanShares"];
    let before = |sum: &mut u32, key: &u32| Some(std::mem::replace(sum, sum.wrapping_add(*key)));
    assert!(run(&scan, &keys, "Sums") == Vec::from_iter(keys.iter().scan(0, before)));

    let by_one_byte = [&["CountDigits"][..], &scan, &["Scatter", "CopyBack"]].concat();
    let mut sorted = keys.clone();
    sorted.sort_unstable();
    assert!(run(&by_one_byte.repeat(4), &vec![0; 256 * threads], "Keys") == sorted);
}
