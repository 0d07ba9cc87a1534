# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# The preloaded library finds MPI however it was loaded, and harms no process that has none.
# shellcheck source=tracing.sh
source "$SOURCE/tests/probe/tracing.sh"

need_command cc nm
sources=$SOURCE/tests/probe/programs
preload=$(find "$BUILD" -name libwattif-preload.so)

expect_equal "what the preloaded library exports besides MPI and regions" \
  "$(nm -D --defined-only "$preload" |
    grep -Evc ' (P?MPI_|__cyg_|__sanitizer_cov_trace_pc|wattif_(region|block|timeline)_)' || true)" 0
expect_equal "what the probe exports" \
  "$(nm -D --defined-only "${preload%/*}/libwattif-probe-$abi.so" | cut -d' ' -f3)" \
  wattif_probe_attach

# MPI behind dlopen(RTLD_LOCAL), and with the kernel's clock for want of a list of counters.
cc -o plugin_host "$sources/plugin_host.c" -ldl
"$mpicc" -shared -fPIC -o exchange.so "$sources/exchange.c"
WATTIF_SYSFS=$PWD expect_status 0 \
  wattif run --trace private -- "$mpirun" -np 2 ./plugin_host ./exchange.so 5
expect_text err "10 sends of 40 B"
transcribe private

"$mpicc" -shared -fPIC -o libnccl.so.2 "$sources/other_tool.c"
expect_status 0 wattif run --trace tool -- "$mpirun" -np 1 \
  sh -c "LD_PRELOAD=\$LD_PRELOAD:$PWD/libnccl.so.2 exec $(program exchange) 2 fork"
expect_text out "the other tool saw a barrier"
expect_text err "2 sends of 8 B, 1 collective"
expect_text err "warning: the program has loaded NCCL"
otf2-print -A tool/traces.otf2 >anchor
expect_text anchor WATTIF::UNSEEN_TRAFFIC

for binding in lazy now; do
  cc -Wl,-z,relro,-z,$binding -o weak "$sources/weak.c"
  expect_status 0 wattif run --trace none -- ./weak
  expect_equal "the weak program's choice" "$(cat out)" serial
  expect_text err "nothing was traced: no process called MPI_Init"
done

cc -shared -fPIC -DLIBRARY -o libserial.so "$sources/serial_mpi.c"
cc -o serial "$sources/serial_mpi.c" "$PWD/libserial.so"
expect_status 0 wattif run --trace none -- ./serial
expect_text out "the stand-in has started"
expect_text err "libserial.so, has neither Open MPI's ABI nor MPICH's"

cc -static -o static "$sources/weak.c"
expect_status 0 wattif run --trace none -- env ./static
expect_text err "nothing was traced: ./static is statically linked"
[[ ! -e none ]] || fail "an empty trace folder was left"

# An installation is found from the executable, wherever it is moved.
home="$PWD/moved here"
libraries=$home/bin/$(realpath --relative-to "$BUILD/bin" "${preload%/*}")
mkdir -p "$home/bin" "$libraries"
cp "$BUILD/bin/wattif" "$home/bin"
expect_status 125 "$home/bin/wattif" run --trace moved -- true
expect_text err "cannot find"
cp -r "$preload" "${preload%/*}/forward" "$libraries"
expect_status 0 "$home/bin/wattif" run --trace moved -- "$mpirun" -np 1 "$(program exchange)"
expect_text out finished
expect_text err "nothing was traced: cannot load the probe for $abi"
cp "${preload%/*}"/libwattif-probe-* "$libraries"
expect_status 0 "$home/bin/wattif" run --trace moved -- "$mpirun" -np 1 "$(program exchange)"
expect_text err "traced 1 rank"
