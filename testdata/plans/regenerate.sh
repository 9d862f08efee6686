#!/bin/sh
# Regenerates the plans that the tests of `customctl review` read:
#
#   testdata/plans/regenerate.sh CLI...
#
# Each folder is a scenario: before.tf is applied, then after.tf is planned. The result is
# FOLDER/NAME.CLI-VERSION.json. The committed plans come from Terraform 1.5.7 and 1.15.5 and
# OpenTofu 1.11.5.
set -eu
: "${1:?name at least one terraform or tofu program}"
export CHECKPOINT_DISABLE=1
plans=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

tf() { "$cli" -chdir="$work" "$@"; }

start() {
	scenario=$plans/$1
	work=$scratch/$label/$1
	mkdir -p "$work"
	cp -R "$scenario/." "$work"
	rm "$work/after.tf"
	tf init >/dev/null
	tf apply -auto-approve >/dev/null
}

edit() {
	rm "$work/before.tf"
	cp "$scenario/after.tf" "$work"
	tf init >/dev/null
}

show() { tf show -json saved >"$scenario/$1.$label.json"; }

plan() {
	name=$1
	shift
	tf plan -out=saved "$@" >/dev/null
	show "$name"
}

must_fail() {
	if tf "$@" >/dev/null 2>&1; then
		echo "$scenario: $1 should have failed" >&2
		exit 1
	fi
}

for cli; do
	label=$("$cli" version | sed -n '1s/ v/-/p' | tr '[:upper:]' '[:lower:]')

	for name in renames secrets markup modules chains; do
		start "$name"
		edit
		plan plan
	done

	start reasons
	tf taint terraform_data.tainted >/dev/null
	edit
	plan plan -replace=terraform_data.requested

	start deposed
	edit
	must_fail apply -auto-approve
	plan plan

	start errored
	edit
	must_fail plan -out=saved
	show plan

	start simple
	plan unchanged
	plan destroy -destroy
	edit
	plan targeted -target=terraform_data.a
	plan refresh -refresh-only
	tf show -json >"$scenario/state.$label.json"
	tf state pull >"$scenario/tfstate.$label.json"
	tf plan -json >"$scenario/log.$label.json"

	case $label in terraform-1.5.*) continue ;; esac
	start forget
	edit
	plan plan

	case $label in terraform-*) continue ;; esac
	start disabled
	edit
	plan plan
done
