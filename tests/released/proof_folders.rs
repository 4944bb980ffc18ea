//! A proof that was begun in a released format can be finished.

use std::fs;
use std::path::Path;

use crate::common;

/// The search starts from the goal of a board that must be flipped and transposed. The log has four finished units,
/// and the checkpoint a solution of 49 moves. The shortest is in what that checkpoint has left.
#[test]
fn a_folder_of_format_1_is_taken_up() {
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/proofs/midway");
    let copy = tempfile::tempdir().unwrap();
    fs::copy(released.join("plan.tsv"), copy.path().join("plan.tsv")).unwrap();
    fs::create_dir(copy.path().join("records")).unwrap();
    for file in fs::read_dir(released.join("records")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), copy.path().join("records").join(file.file_name())).unwrap();
    }
    let prove = |flags: &[&str]| {
        let mut tilepath = common::tilepath(&copy.path().join("tables"));
        let output = tilepath.args(["prove", "--dir"]).arg(copy.path()).args(flags).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let status = prove(&["--status"]);
    for line in ["best 49", "lower_bound 39", "units 32", "units_done 4", "nodes 252207"] {
        assert!(status.lines().any(|shown| shown == line), "no {line:?} in {status}");
    }
    assert_eq!(prove(&[]), "47\n");
}
