#!/bin/sh
# Build the images of `make test-kubernetes` into FOLDER/images, with no image registry.
# As root, from the top of the checkout: kubernetes_images.sh FOLDER
set -eu
work=$(realpath -m "${1:?name a working folder}")
mkdir -p "$work/images"
command -v buildah >/dev/null && command -v debootstrap >/dev/null ||
    apt-get install -qq --no-install-recommends buildah debootstrap

builder() { buildah --root "$work/buildah" --runroot "$work/buildah-run" "$@"; }

if ! builder inspect --type image localhost/debian >/dev/null 2>&1; then
    rm -rf "$work/debian"
    debootstrap --variant=minbase bookworm "$work/debian" >/dev/null
    empty=$(builder from scratch)
    builder add --quiet "$empty" "$work/debian" /
    # The images trust the package registries that this machine trusts.
    builder copy --quiet "$empty" "${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}" /trusted.crt
    for variable in SSL_CERT_FILE PIP_CERT NODE_EXTRA_CA_CERTS; do
        builder config --env $variable=/trusted.crt "$empty"
    done
    builder commit --quiet --rm "$empty" localhost/debian >/dev/null
fi

build() {
    name=$1
    shift
    builder build --quiet --layers --isolation chroot --pull-never --format docker \
        --build-arg BASE=localhost/debian --tag "localhost/$name:1" "$@" . >/dev/null
    rm -f "$work/images/$name.tar"
    builder push --quiet "localhost/$name:1" "docker-archive:$work/images/$name.tar:localhost/$name:1"
}

build regmetrics --file deploy/kubernetes/Containerfile
for name in student hub; do
    [ -f "$work/images/$name.tar" ] ||
        build $name --file tests/kubernetes/stock.Containerfile --target $name
done
