//! Signatures go both ways between parity and the real `ssh-keygen`.

use std::process::Command;

use super::receipts::needing_load;
use crate::project::{Project, Run};

const RECEIPT: &str = "parity-evidence/load.receipt.json";

fn shell(project: &Project, script: &str) -> Run {
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).env("RECEIPT", RECEIPT).env("PARITY", env!("CARGO_BIN_EXE_parity"));
    project.finish(shell.env_remove("SSH_AUTH_SOCK").current_dir(project.root()))
}

/// A project with an unsigned receipt, in which `script` has made `keys/new` and allowed it.
fn allowing(script: &str) -> Project {
    let project = needing_load();
    shell(&project, script).exits(0);
    project.commit();
    project.receipt("load", &["--", "true"]).exits(0);
    project
}

fn with_key(options: &str) -> Project {
    allowing(&format!(
        r#"ssh-keygen -q {options} -f keys/new; echo "new@example.com namespaces=\"parity\" $(cat keys/new.pub)" >>allowed_signers"#
    ))
}

fn verify(project: &Project) -> Run {
    shell(
        project,
        "ssh-keygen -Y verify -f allowed_signers -I new@example.com -n parity -s $RECEIPT.sig <$RECEIPT",
    )
}

#[test]
#[ignore = "needs ssh-keygen"]
fn each_accepts_what_the_other_signs_and_neither_an_altered_receipt() {
    for kind in ["ed25519", "rsa -b 2048", "ecdsa -b 256", "ecdsa -b 384", "ecdsa -b 521"] {
        let project = with_key(&format!("-N '' -t {kind}"));
        // With no `ssh-keygen` to hand the work to.
        shell(&project, "PATH= $PARITY receipt sign $RECEIPT --key keys/new").exits(0);
        verify(&project).exits(0).says("Good \"parity\" signature");
        for options in ["", "-O hashalg=sha256"] {
            shell(
                &project,
                &format!("rm $RECEIPT.sig; ssh-keygen -Y sign {options} -n parity -f keys/new $RECEIPT"),
            )
            .exits(0);
            project.decides("go").finds("load", "`new@example.com`");
        }
        project.edit(RECEIPT, "dev@", "dew@");
        verify(&project).exits(255);
        project.holds("load", "does not match");
    }
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_signature_made_for_something_else_does_not_count() {
    let project = with_key("-N '' -t ed25519");
    shell(&project, "ssh-keygen -Y sign -n git -f keys/new $RECEIPT").exits(0);
    verify(&project).exits(255);
    project.holds("load", "the namespace `git`");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn ssh_keygen_signs_with_a_key_that_has_a_passphrase() {
    let project = with_key("-N open-sesame -t ed25519");
    let sign = "SSH_ASKPASS_REQUIRE=force SSH_ASKPASS=keys/ask $PARITY receipt sign $RECEIPT --key keys/new";
    let project = project.script("keys/ask", "echo wrong");
    shell(&project, sign).exits(2).says("could not sign");
    let project = project.script("keys/ask", "echo open-sesame");
    shell(&project, sign).exits(0);
    verify(&project).exits(0);
    project.decides("go");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_certificate_counts_for_the_names_that_its_authority_is_trusted_with() {
    let certificates = [
        ("-n new@example.com -V -1d:+1d", None),
        ("-n new@example.com", None),
        ("-n new@example.org -V -1d:+1d", Some("not an allowed signer's")),
        ("-n new@example.com -V -2d:-1d", Some("not an allowed signer's")),
        ("-n dev@example.com -V -1d:+1d", Some("its own producer")),
    ];
    for (options, objection) in certificates {
        let project = allowing(&format!(
            r#"for key in new ca; do ssh-keygen -q -t ed25519 -N '' -f keys/$key; done
            ssh-keygen -q -s keys/ca -I test {options} keys/new.pub
            echo "*@example.com cert-authority $(cat keys/ca.pub)" >allowed_signers"#
        ));
        shell(&project, "$PARITY receipt sign $RECEIPT --key keys/new-cert.pub").exits(0);
        assert_eq!(verify(&project).code == Some(0), objection.is_none(), "{options}");
        objection.map_or_else(|| project.decides("go"), |objection| project.holds("load", objection));
    }
}
