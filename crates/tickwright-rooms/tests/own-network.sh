#!/bin/sh
# Runs a command in a network of its own, from which nothing else can be reached. It needs Linux and iproute2.
set -eu
if [ -z "${OWN_NETWORK:-}" ]; then
    OWN_NETWORK=yes exec unshare --map-root-user --net --mount sh "$0" "$@"
fi
PATH=$PATH:/usr/sbin:/sbin
# `ip netns` keeps its names here.
mount -t tmpfs tmpfs /run
ip link set lo up
# WebRTC passes over loopback, and needs a route for mDNS.
ip link add name lan type veth peer name wall
ip address add 10.0.0.1/24 dev lan
ip link set lan up
ip link set wall up
ip route add default dev lan
exec "$@"
