//! Where the HLSL sources lie in an archive.

/// Each source's path below `hlsl/`. Sources keep their places relative to each other, so that their
/// `#include` lines still work. Where some lie above the package's folder, the folders in between
/// get a stand-in for their names, which depend on the checkout.
pub fn place(sources: &[&str]) -> Vec<String> {
    let split: Vec<(usize, &str)> = sources
        .iter()
        .map(|path| {
            let below = path.trim_start_matches("../");
            ((path.len() - below.len()) / "../".len(), below)
        })
        .collect();
    let highest = split.iter().map(|(ups, _)| *ups).max().unwrap_or(0);
    let mut stand_in = "package".to_owned();
    while split.iter().any(|(ups, below)| *ups > 0 && below.split('/').next() == Some(&stand_in)) {
        stand_in.push('_');
    }
    stand_in.push('/');
    let folder = |ups: usize| stand_in.repeat(highest - ups);
    split.iter().map(|&(ups, below)| format!("hlsl/{}{below}", folder(ups))).collect()
}

#[cfg(test)]
mod tests {
    use super::place;

    #[test]
    fn sources_inside_the_package_keep_their_paths() {
        assert_eq!(place(&["a.hlsl", "package/b.hlsl"]), ["hlsl/a.hlsl", "hlsl/package/b.hlsl"]);
    }

    #[test]
    fn sources_above_the_package_stay_inside_the_archive() {
        assert_eq!(
            place(&["a.hlsl", "../a.hlsl", "../../shared/a.hlsl"]),
            ["hlsl/package/package/a.hlsl", "hlsl/package/a.hlsl", "hlsl/shared/a.hlsl"]
        );
    }

    #[test]
    fn the_stand_in_takes_no_real_folder_s_name() {
        assert_eq!(
            place(&["a.hlsl", "../package/a.hlsl"]),
            ["hlsl/package_/a.hlsl", "hlsl/package/a.hlsl"]
        );
    }
}
