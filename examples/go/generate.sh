#!/bin/sh
# Generates the package pendulumv1. The protos have no go_package, so M flags say where each one goes.
set -eu
cd "$(dirname "$0")"

module=watch-collisions
files='pendulum/v1/scenario.proto pendulum/v1/state.proto pendulum/v1/simulation_service.proto'
options="module=$module"
for file in $files; do options="$options,M$file=$module/pendulumv1"; done

protoc -I../../proto --go_out=. --go_opt="$options" --go-grpc_out=. --go-grpc_opt="$options" $files
