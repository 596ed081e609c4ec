#!/usr/bin/env bash
# Takes this example through every gate of a cutover. It needs `parity` on PATH.
set -euo pipefail

# Evidence is tied to a commit, so work in a copy that has a repository of its own.
work=$(mktemp -d)
if [ "${1:-}" = --keep ]; then echo "The copy is $work/slug"; else trap 'rm -rf "$work"' EXIT; fi
cp -R "$(dirname "$0")/." "$work/slug"
cd "$work/slug"
ssh-keygen -q -t ed25519 -N '' -f ../reviewer
echo "reviewer@example.com $(cat ../reviewer.pub)" >>allowed_signers
export GIT_CONFIG_GLOBAL=/dev/null
git init -q --initial-branch main
git config user.name Developer
git config user.email developer@example.com
git add .
git commit -qm 'Release the new slug'

# With no evidence, the answer is HOLD, which is exit code 3.
parity cutover || [ $? = 3 ]

# One run gives the evidence for the layers, the cases, the inventory, mutation and soak.
parity run --out parity-evidence/run

# The comparison goes on after a call has returned, so wait for its line in the log.
export PARITY_SHADOW_FORCE=1 PARITY_SHADOW_LOG=parity-evidence/shadow.jsonl
call() {
    echo "Title $1" | parity shadow 2>&1 | cat
    for _ in {1..100}; do
        sleep 0.3
        if [ -f "$PARITY_SHADOW_LOG" ] && [ "$(wc -l <"$PARITY_SHADOW_LOG")" -ge "$1" ]; then return; fi
    done
    echo "call $1 was not logged" >&2
    return 1
}

# Legacy serves seven distinct calls. Then the candidate serves five, as a canary.
for number in {1..7}; do call "$number"; done
export PARITY_SHADOW_SERVE=candidate
for number in {8..12}; do call "$number"; done

# People tick the checklists, and a reviewer signs the receipts.
sed 's/\[ \]/[x]/' smoke.md >../ticked.md
echo '- [x] The team agrees to switch' >../agreed.md
parity receipt --gate smoke --checklist ../ticked.md
parity receipt --gate signoff --checklist ../agreed.md
for receipt in parity-evidence/*.receipt.json; do parity receipt sign "$receipt" --key ../reviewer; done

parity cutover
