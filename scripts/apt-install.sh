#!/bin/sh
# Install the Debian packages that are named and not yet present.
set -eu

missing=
for package; do
    dpkg-query --show --showformat='${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

sudo=
[ "$(id -u)" -eq 0 ] || sudo=sudo
echo "Installing:$missing" >&2
# One unreachable source fails the update, though the others may hold all that is needed.
$sudo apt-get update -qq || true
if ! $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >/dev/null; then
    echo "That failed. Have an administrator run: apt-get install$missing" >&2
    exit 1
fi
