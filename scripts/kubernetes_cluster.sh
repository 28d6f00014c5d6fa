#!/bin/bash
# Run a real one-node Kubernetes, with the images in FOLDER/images, until this script is ended.
# As root, with micromamba on PATH: kubernetes_cluster.sh FOLDER
#
# It lives in user, mount, network and process namespaces of its own, as an unprivileged user, so
# it changes no setting of the machine and reaches nothing outside. FOLDER/state/ready appears when
# it works. Cgroups are off and nothing enforces network policies.
set -eu

if [ "$1" != --inside ]; then
    work=$(realpath -m "$1")
    mkdir -p "$work/images" /etc/cni
    [ -x "$work/env/bin/kubelet" ] || micromamba create -q -y -p "$work/env" -c conda-forge \
        kubernetes-server kubernetes-node kubernetes-client etcd
    for needed in /usr/bin/containerd /usr/lib/cni /bin/busybox /usr/sbin/dnsmasq /usr/sbin/iptables; do
        [ -e $needed ] || apt-get install -qq --no-install-recommends \
            containerd runc containernetworking-plugins iproute2 iptables busybox-static dnsmasq-base
    done
    rm -rf "$work/state" "$work/pause"
    mkdir -p "$work/state" "$work/pause/bin"
    (   # The image that holds a pod's namespaces open.
        cd "$work/pause"
        cp /bin/busybox bin/
        tar -cf layer.tar bin
        printf '{"architecture":"%s","os":"linux","config":{"Entrypoint":["/bin/busybox","sleep","999999"]},"rootfs":{"type":"layers","diff_ids":["sha256:%s"]}}' \
            "$(dpkg --print-architecture)" "$(sha256sum layer.tar | cut -c1-64)" > config.json
        echo '[{"Config":"config.json","RepoTags":["localhost/pause:1"],"Layers":["layer.tar"]}]' > manifest.json
        tar -cf ../images/pause.tar layer.tar config.json manifest.json
    )
    cp "$0" "$work/start.sh"
    chmod a+rx "$work" "$work/start.sh"
    chmod -R a+rX "$work/env" "$work/images"
    chown 200000:200000 "$work/state"
    unshare --user sleep infinity &
    holder=$!
    until [ "$(readlink /proc/$holder/ns/user)" != "$(readlink /proc/$$/ns/user)" ]; do sleep 0.1; done
    for map in uid_map gid_map; do echo "0 200000 65536" > /proc/$holder/$map; done
    cd "$work/state"
    nsenter --user --target $holder \
        env -i "PATH=$work/env/bin:/usr/sbin:/usr/bin" "HOME=$PWD" "KUBECONFIG=$PWD/kubeconfig" \
        unshare --mount --net --pid --uts --fork --kill-child --mount-proc bash ../start.sh --inside &
    cluster=$!
    trap 'kill -KILL $holder $cluster' EXIT
    # Its network namespace is the way in.
    echo $cluster > pid
    wait $cluster
    exit
fi

soon() {
    for _ in $(seq 180); do "$@" >/dev/null 2>&1 && return; sleep 1; done
    echo "never came: $*" >&2
    exit 1
}
for folder in /run /var/lib /var/log /etc/cni; do mount -t tmpfs none $folder; done
mount --make-rshared /
ip link add node0 type veth peer name node1
ip addr add 10.200.0.1/24 dev node0
for link in lo node0 node1; do ip link set $link up; done
ip route add default via 10.200.0.1

mkdir /etc/cni/net.d
cat > /etc/cni/net.d/10.conflist <<END
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "cni0", "isGateway": true,
 "ipam": {"type": "host-local", "subnet": "10.201.0.0/24", "routes": [{"dst": "0.0.0.0/0"}]}}]}
END
cat > containerd.toml <<END
version = 2
root = "$PWD/containerd"
[plugins."io.containerd.internal.v1.opt"]
  path = "$PWD/opt"
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "localhost/pause:1"
  disable_cgroup = true
  disable_apparmor = true
  disable_hugetlb_controller = true
  restrict_oom_score_adj = true
  cni.bin_dir = "/usr/lib/cni"
END
cat > kubelet.yaml <<END
kind: KubeletConfiguration
apiVersion: kubelet.config.k8s.io/v1beta1
featureGates: {KubeletInUserNamespace: true}
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
localStorageCapacityIsolation: false
evictionHard: {nodefs.available: "1%", imagefs.available: "1%"}
imageGCHighThresholdPercent: 100
makeIPTablesUtilChains: false
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
clusterDNS: [10.200.0.1]
resolvConf: ""
END
token=$(openssl rand -hex 16)
echo "$token,admin,admin,system:masters" > tokens.csv
openssl genrsa -out accounts.key 2048 2>/dev/null
{
    kubectl config set-cluster here --server https://127.0.0.1:6443 --insecure-skip-tls-verify
    kubectl config set-credentials admin --token "$token"
    kubectl config set-context here --cluster here --user admin
    kubectl config use-context here
} >/dev/null

containerd -c containerd.toml > containerd.log 2>&1 &
etcd --data-dir etcd --unsafe-no-fsync > etcd.log 2>&1 &
kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir certs --token-auth-file tokens.csv \
    --authorization-mode RBAC --service-account-key-file accounts.key \
    --service-account-signing-key-file accounts.key \
    --service-account-issuer https://kubernetes.default.svc --service-cluster-ip-range 10.202.0.0/24 \
    --advertise-address 10.200.0.1 --kubelet-preferred-address-types InternalIP > apiserver.log 2>&1 &
soon kubectl get --raw /readyz
kube-controller-manager --kubeconfig "$KUBECONFIG" --service-account-private-key-file accounts.key \
    --root-ca-file certs/apiserver.crt --leader-elect=false > controllers.log 2>&1 &
kube-scheduler --kubeconfig "$KUBECONFIG" --leader-elect=false > scheduler.log 2>&1 &
kube-proxy --kubeconfig "$KUBECONFIG" --hostname-override node --masquerade-all \
    --conntrack-max-per-core 0 --conntrack-tcp-timeout-established 0 \
    --conntrack-tcp-timeout-close-wait 0 > kube-proxy.log 2>&1 &
for image in ../images/*.tar; do ctr -n k8s.io images import "$image" >/dev/null; done
kubelet --config kubelet.yaml --kubeconfig "$KUBECONFIG" --hostname-override node \
    --node-ip 10.200.0.1 > kubelet.log 2>&1 &
soon kubectl wait --for condition=Ready node/node --timeout 1s
soon kubectl get serviceaccount default

# In place of CoreDNS, whose image is in a registry: the name of each Service, from a file.
mkdir names
dnsmasq --keep-in-foreground --conf-file=/dev/null --no-resolv --no-hosts --user=root --group= \
    --pid-file= --local=/#/ --hostsdir="$PWD/names" --log-facility=- > dnsmasq.log 2>&1 &
kubectl get services --watch --no-headers \
    --output custom-columns=:.spec.clusterIP,:.metadata.name > services.log &
touch ready
while sleep 1; do cmp -s services.log names/services || cp services.log names/services; done
