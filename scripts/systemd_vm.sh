#!/bin/sh
# Run tests/systemd in a virtual machine that has Debian, systemd and cgroups v2, and no network.
# As root, on Debian for x86-64: systemd_vm.sh FOLDER [arguments for pytest]
#
# FOLDER keeps the system for next time. The checkout is installed in it afresh for each run.
set -eu
work=$(realpath -m "${1:?name a working folder}")
shift
cd "$(dirname "$0")/.."
root=$work/root
environment=/opt/regmetrics-hub

command -v qemu-system-x86_64 >/dev/null && command -v mmdebstrap >/dev/null ||
    apt-get install -qq --no-install-recommends qemu-system-x86 mmdebstrap e2fsprogs

if [ ! -d "$root" ]; then
    rm -rf "$root.draft"
    mkdir -p "$work"
    # This machine's own release, as the environment is made here and must find its Python there.
    # shellcheck disable=SC2046
    mmdebstrap --quiet --variant=apt --aptopt='Dir::Etc::Parts "/etc/apt/apt.conf.d"' \
        --include=systemd-sysv,dbus,udev,linux-image-cloud-amd64,python3,nodejs,libseccomp2,e2fsprogs \
        "$(. /etc/os-release && echo "$VERSION_CODENAME")" "$root.draft" \
        $(ls /etc/apt/sources.list /etc/apt/sources.list.d/debian.sources 2>/dev/null)
    mv "$root.draft" "$root"
fi

# An environment cannot be moved, so it is made under its own name, in a private mount.
rm -rf "$root/srv/3b" "$root/root/checkout"
mkdir -p "$root$environment" "$environment"
unshare --mount sh -ec "
    mount --bind '$root$environment' $environment
    sh scripts/hub_environment.sh $environment
    $environment/bin/regmetrics new '$root/srv/3b' >/dev/null
    $environment/bin/uv pip install --quiet --python $environment/bin/python --compile-bytecode \
        --link-mode copy --constraint constraints.txt pytest
    [ -x $environment/bin/configurable-http-proxy ] ||
        npm install --loglevel=error --global --prefix $environment configurable-http-proxy@5"
rmdir --ignore-fail-on-non-empty "$environment"

mkdir "$root/root/checkout"
cp -r --parents docs/hub.md tests/support tests/systemd "$root/root/checkout"
echo '127.0.0.1 localhost' > "$root/etc/hosts"
cat > "$root/etc/systemd/system/tests.service" <<END
[Unit]
Wants=multi-user.target
After=multi-user.target
SuccessAction=poweroff-immediate
FailureAction=poweroff-immediate

[Service]
Type=oneshot
WorkingDirectory=/root/checkout
Environment=PYTHONPATH=tests PYTHONUNBUFFERED=1
ExecStart=$environment/bin/pytest -v --color=no --tb=short --durations=0 tests/systemd $*
ExecStart=/bin/sh -c 'echo passed > /dev/ttyS2'
StandardOutput=file:/dev/ttyS1
END
rm -f "$work/disk" "$work/result"
mke2fs -q -t ext4 -d "$root" "$work/disk" 8G >/dev/null

# Emulated, which needs nothing of the processor and makes it a slow machine too.
qemu-system-x86_64 -accel tcg -cpu max,la57=off -smp 2 -m 4G -nic none -display none -no-reboot \
    -kernel "$root"/boot/vmlinuz-* -initrd "$root"/boot/initrd.img-* \
    -append 'root=/dev/vda rw console=ttyS0 panic=1 quiet mitigations=off systemd.unit=tests.service' \
    -drive file="$work/disk",format=raw,if=virtio,cache=unsafe \
    -serial file:"$work/boot.log" -serial stdio -serial file:"$work/result" </dev/null
grep -q passed "$work/result"
