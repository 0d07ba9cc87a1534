# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# The script of `make test-gpu` works from a copy of the build tree, here with stand-ins for a GPU.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

mkdir -p copy/{bin,examples/profilers,tests}
cp -a "$BUILD/bin/wattif" copy/bin
cp -a "$BUILD"/lib* copy
cp -a "$BUILD/tests/gpu" copy/tests
on_device=copy/tests/gpu/on_device.sh
product=copy/examples/profilers/cuda_product

expect_status 2 $on_device
expect_text err "nvcc"

if [[ -x $BUILD/examples/profilers/cuda_product ]]; then
  cp "$BUILD/examples/profilers/cuda_product" $product
  expect_status 77 env CUDA_VISIBLE_DEVICES= $on_device
  expect_text err "there is no NVIDIA GPU here"
fi

# The first, small product makes the GPU that the stand-in for NVML reads: it draws 200 W.
cat >$product <<END
#!/bin/sh
if [ ! -d nvml ]; then
  mkdir -p nvml/0
  echo GPU-0 >nvml/0/uuid
  echo 200000 >nvml/0/milliwatts
  echo 0 >nvml/0/millijoules
else
  sleep 0.2
  echo \$MILLIJOULES >nvml/0/next
  mv nvml/0/next nvml/0/millijoules
fi
exec "$BUILD/tests/bin/stand_in_cuda" "\$@"
END
chmod +x $product
unset CUDA_VISIBLE_DEVICES
export CUDA_HOME=$BUILD/tests/gpu/toolkit LD_LIBRARY_PATH=$BUILD/tests/meters/stand-in

expect_status 0 env MILLIJOULES=100000 $on_device
expect_text out "GPU joules: 100 "
expect_text out "all checks passed"

expect_status 1 env MILLIJOULES=1 STAND_IN_REFUSAL=35 $on_device
expect_text out "FAILED  kernel launches: missing"
expect_text out "FAILED  GPU joules"
