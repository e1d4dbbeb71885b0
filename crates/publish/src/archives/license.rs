//! Licence expressions, as the registries judge them.

use spdx::{AdditionItem, Expression, LicenseItem};

use super::{Error, reserved};

/// Where the text of the manifest's `license-file` lies in an archive.
pub const FILE: &str = "LICENSE";

/// What the `spdx` crate takes for an identifier and twine 7 does not, which has version 3.27 of
/// SPDX's list.
const UNKNOWN_TO_PYPI: &str = "\
    NOASSERTION ALGLIB-Documentation Advanced-Cryptics-Dictionary BOLA-1.1 \
    BSD-2-Clause-pos-unchanged BSD-3-Clause-OpenWebUI BSD-3-Clause-Tso BSD-Mark-Modifications \
    BSD-Source-Code-no-disclaimer BSD-Source-alt-GPL BSD-ask-to-endorse \
    Brian-Gladman-3-Clause-no-conversion Buddy Bugroff CAPEC-tou CC-BY-NC-3.0-IGO \
    ESA-PL-permissive-2.4 ESA-PL-strong-copyleft-2.4 ESA-PL-weak-copyleft-2.4 FDK-MPEG-H \
    GFDL-1.1-invariants GFDL-1.1-no-invariants GFDL-1.2-invariants GFDL-1.2-no-invariants \
    GFDL-1.3-invariants GFDL-1.3-no-invariants HPND-SMC HPND-sell-variant-critical-systems \
    Hippocratic-3.0-core ISO-permission Informatica MIT-STK MMPL-1.0.1 MVT-1.1 NIST-PD-TNT OSC-1.0 \
    OSSP OpenMDW-1.0 ParaType-Free-Font-1.3 SGMLUG-PM TekHVC UnRAR Vixie-Cron WTFNMFPL WordNet \
    X11-no-permit-persons atc-game hyphen-bulgarian Classpath-exception-2.0-short \
    Google-Patent-WebM Simple-Library-Usage-exception Spelling-Provider-LGPL-exception \
    kvirc-openssl-exception rsync-linking-exception sqlitestudio-OpenSSL-exception";

pub fn check(license: &str) -> Result<(), Error> {
    Expression::parse(license).map(drop).map_err(|error| Error::License {
        license: license.to_owned(),
        why: error.reason.to_string(),
    })
}

/// Whether `twine check` accepts a wheel with this `License-Expression`.
pub fn suits_pypi(license: &str) -> bool {
    let is_known = |name| !reserved::has(UNKNOWN_TO_PYPI, name);
    let suits = |term: &spdx::LicenseReq| {
        let license_suits = match &term.license {
            LicenseItem::Spdx { id, .. } => is_known(id.name),
            LicenseItem::Other(own) => own.doc_ref.is_none() && !own.lic_ref.is_empty(),
        };
        let addition_suits = match &term.addition {
            None => true,
            Some(AdditionItem::Spdx(id)) => is_known(id.name),
            Some(AdditionItem::Other(_)) => false,
        };
        license_suits && addition_suits
    };
    Expression::parse(license).is_ok_and(|all| all.requirements().all(|term| suits(&term.req)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The answers are those of twine 7.0.0.
    #[test]
    fn pypi_takes_less_than_spdx_allows() {
        for (license, suits) in [
            ("(MIT OR Apache-2.0 WITH LLVM-exception) AND Zlib", true),
            ("MPL-1.1+", true),
            ("LicenseRef-Mine-1.0", true),
            ("NOASSERTION", false),
            ("MIT AND NOASSERTION", false),
            ("UnRAR", false),
            ("LicenseRef-", false),
            ("DocumentRef-a:LicenseRef-b", false),
            ("MIT WITH AdditionRef-mine", false),
        ] {
            check(license).unwrap();
            assert_eq!(suits_pypi(license), suits, "{license}");
        }
    }
}
