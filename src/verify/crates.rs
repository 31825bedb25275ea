//! Has Cargo fetch the crates of this engine, for `archive --vendor`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::vendor::{CONFIGURATION, Locked, SETTINGS};
use crate::base::text::{abridged, on_one_line};
use crate::base::{Error, Files, Result, bundle};

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
    features: BTreeMap<String, Vec<String>>,
    links: Option<String>,
}

/// Read as `cargo metadata` gives it, and written as a registry's index has it.
#[derive(Clone, Deserialize, Serialize)]
struct Dependency {
    name: String,
    req: String,
    features: Vec<String>,
    optional: bool,
    #[serde(rename(deserialize = "uses_default_features"))]
    default_features: bool,
    target: Option<String>,
    kind: Option<String>,
    #[serde(rename(deserialize = "rename"))]
    package: Option<String>,
}

/// The files to add to the payload.
pub(crate) fn fetch() -> Result<Files> {
    let source: Files = bundle::FILES.iter().copied().collect();
    let packages = metadata(&source)?.packages;
    let mut files = Files::from_iter([(CONFIGURATION, SETTINGS)]);
    let mut index: BTreeMap<String, String> = BTreeMap::new();
    for locked in Locked::all(source.get("Cargo.lock").unwrap_or_default())? {
        let is_it = |found: &&Package| found.name == locked.name && found.version == locked.version;
        let package = packages.iter().find(is_it).ok_or_else(|| {
            Error::input(format!("cargo did not fetch {} {}", locked.name, locked.version))
        })?;
        files.insert(locked.path(), published(package, &locked)?);
        *index.entry(locked.index_path()).or_default() += &index_line(package, &locked);
    }
    files.extend(index);
    Ok(files)
}

/// Cargo downloads what it lacks, in order to answer.
fn metadata(source: &Files) -> Result<Metadata> {
    let unwritten = |cause| Error::io("write", "the engine's source to a temporary folder", cause);
    let folder = tempfile::tempdir().map_err(unwritten)?;
    for (path, bytes) in source.iter() {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder.path())).map_err(unwritten)?;
        fs::write(path, bytes).map_err(unwritten)?;
    }
    let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| OsString::from("cargo")))
        .args(["metadata", "--locked", "--all-features", "--format-version=1", "--quiet"])
        .current_dir(folder.path())
        .stdin(Stdio::null())
        .output()
        .map_err(|cause| {
            Error::io("run", "cargo", cause)
                .with_hint("--vendor needs Rust; install it, or leave the flag out")
        })?;
    if !output.status.success() {
        let said = on_one_line(&String::from_utf8_lossy(&output.stderr));
        return Err(Error::input(format!(
            "cargo could not fetch the crates: {}",
            abridged(&said, 600)
        ))
        .with_hint(
            "--vendor needs the network, unless Cargo has the crates of every platform already",
        ));
    }
    serde_json::from_slice(&output.stdout)
        .map_err(|cause| Error::io("read", "cargo's answer", cause))
}

/// Cargo unpacks `registry/cache/REGISTRY/CRATE.crate` to `registry/src/REGISTRY/CRATE/`.
fn published(package: &Package, locked: &Locked) -> Result<Vec<u8>> {
    let cached = || {
        let registry = package.manifest_path.ancestors().nth(2)?;
        let cache = registry.ancestors().nth(2)?.join("cache").join(registry.file_name()?);
        fs::read(cache.join(locked.file_name())).ok()
    };
    cached().ok_or_else(|| {
        Error::input(format!("{} is not in Cargo's cache", locked.file_name())).with_hint(
            "--vendor needs Cargo to download from a registry, not to read a folder of sources",
        )
    })
}

fn index_line(package: &Package, locked: &Locked) -> String {
    // An index calls a renamed dependency by its new name, and gives the real one as `package`.
    let needed = package.dependencies.iter().cloned().map(|needed| match needed.package.clone() {
        Some(name) => Dependency { name, package: Some(needed.name), ..needed },
        None => needed,
    });
    let entry = json!({
        "name": package.name,
        "vers": package.version,
        "deps": needed.collect::<Vec<_>>(),
        "cksum": locked.checksum,
        "features": package.features,
        "yanked": false,
        "links": package.links,
    });
    format!("{entry}\n")
}
