#!/bin/sh
# Tries a change to a configuration offline, and fails if it would destroy anything:
#
#   smoke-test.sh BASE PROPOSED [FLAG...]
#
# BASE and PROPOSED are folders: the root module before and after the change. The flags go to
# "customctl review". Its report is all that reaches standard output. The exit status is 2 for a
# destroy that is not allowed, and 1 for any failure. Set TF=tofu for OpenTofu.
#
# This applies both folders. Use it where "custom" is the only provider and its block has no
# api_url: anything else would reach the real thing. The local API serves custom_item only, and
# only the two folders are copied, so a module's source cannot lie outside them.
set -eu
[ $# -ge 2 ] || { echo "usage: $0 BASE PROPOSED [FLAG...]" >&2; exit 1; }
TF=${TF:-terraform}
export TF_INPUT=0 TF_IN_AUTOMATION=1

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$1/." "$scratch/base"
cp -R "$2/." "$scratch/proposed"
shift 2

# The local API keeps its items in the data file from one command to the next.
tf() {
	folder=$1
	shift
	customctl run --data "$scratch/api.db" -- "$TF" -chdir="$scratch/$folder" "$@" >&2 || exit 1
}

# Both copies share one throwaway state, whatever backend they name.
for folder in base proposed; do
	rm -rf "$scratch/$folder/.terraform" "$scratch/$folder"/terraform.tfstate*
	cat >"$scratch/$folder/zz_smoke_test_override.tf" <<-HCL
		terraform {
		  backend "local" { path = "../state" }
		}
	HCL
	tf "$folder" init
done

tf base apply -auto-approve
tf proposed plan -out=tfplan

# The gate. "set -e" ends the script here, with the review's status.
customctl review "$scratch/proposed/tfplan" --cli "$TF" --chdir "$scratch/proposed" "$@"

# The change must apply, and leave nothing more to do.
tf proposed apply tfplan
tf proposed plan -detailed-exitcode
