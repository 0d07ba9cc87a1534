# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# CUPTI's records are totalled by name, and its failures are told.
# shellcheck source=../regions/regions.sh
source "$SOURCE/tests/regions/regions.sh"

need_command nm cc
export CUDA_HOME=$BUILD/tests/gpu/toolkit
program=$BUILD/tests/bin/stand_in_cuda
injected=$(find "$BUILD" -name libwattif-cuda.so)
expect_equal "what the library exports" "$(nm -D --defined-only "$injected" | cut -d' ' -f3)" \
  InitializeInjection
expect_status 0 env CUDA_INJECTION64_PATH="$injected" "$program"
expect_equal "what it does without wattif" "$(cat out err; find . -type f | sort | xargs)" \
  "./err ./out"

for all_or_none in 0 1; do
  STAND_IN_ALL_OR_NONE=$all_or_none measure 0 -- "$program"
  expect_run 'visits("kernel") == {"void step<float>(float*, int)": 20000, reduce: 1}'
  expect_run 'visits("copy") == {"host-to-device": 2, "device-to-host": 1, "peer-to-peer": 1}'
  expect_run 'visits("wait") == {cudaDeviceSynchronize: 1000, cuStreamSynchronize: 500}'
  expect_run 'total("host-to-device"; "bytes") == 5000000024'
  expect_run '.metrics | (.gpu_kernel_seconds.value | near(1.5)) and
    (.gpu_copy_seconds.value | near(0.1)) and (.gpu_wait_seconds.value | near(0.6))'
  expect_run '.metrics.gpu_kernel_seconds.source == "measured"'
done
expect_run '.spans | length <= 384 and (map(.part) | unique | length == 7)'
# The stand-in's clock says 9 s at the end, and the kernel ran from 4 s to 4.5 s.
# shellcheck disable=SC2016
expect_run '.metrics.wall_seconds.value as $wall | .spans[] | select(.part == "reduce")
  | .start_seconds > -5.01 and .start_seconds < $wall - 4.9 and
    (.end_seconds - .start_seconds | near(0.5))'

STAND_IN_DROPPED=7 measure 0 -- "$program"
expect_text said "lost 7 records"
expect_run '.metrics.gpu_kernel_seconds.source == "estimated"'

measure 0 -- "$program" abruptly
expect_text said "ended without calling exit"
expect_run '.metrics.gpu_kernel_seconds == null'

for refusal in "35:only administrators" "39:another profiler" "27:CUPTI_ERROR_NOT_SUPPORTED"; do
  STAND_IN_REFUSAL=${refusal%%:*} measure 0 -- "$program"
  expect_text said "${refusal#*:}"
  expect_run '.metrics.gpu_kernel_seconds.source == "unavailable" and visits("kernel") == {}'
done

# A library that is not CUPTI; but the one beside the program's runtime comes before it.
mkdir -p wrong/lib64 packages/{cuda_runtime,cuda_cupti}/lib
echo 'int nothing;' | cc -shared -fPIC -x c -o wrong/lib64/libcupti.so.12 -
cp wrong/lib64/libcupti.so.12 packages/cuda_runtime/lib/libcudart.so.13
cp "$CUDA_HOME/lib64/libcupti.so.13" packages/cuda_cupti/lib
export CUDA_HOME=$PWD/wrong
measure 0 -- "$program"
expect_text said "libcupti lacks cuptiActivityRegisterCallbacks"
# shellcheck disable=SC2016
measure 0 -- bash -c 'LD_PRELOAD=$1 exec "$2"' - "$PWD/packages/cuda_runtime/lib/libcudart.so.13" \
  "$program"
expect_run 'visits("kernel").reduce == 1'
