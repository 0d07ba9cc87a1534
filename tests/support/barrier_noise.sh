# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash
# A barrier loop under two laws of noise whose expected maximum is known. Delays are counted in mean
# interruptions, which are so short beside a turn that few fall within the barrier itself.
barrier_seeds=8

# replayed_delay exponential|rare RANKS ITERATIONS: what noise adds to a turn.
replayed_delay() {
  local noise=periodic:every=1s,length=100us,shape=exponential,phase=together
  [[ $1 == exponential ]] || noise=poisson:every=100s,length=100us
  wattif replay "barrier:ranks=$2,iterations=$3,compute=1s" --machine fattree --noise $noise \
    --seeds $barrier_seeds --json 2>err |
    jq -e ".jobs[0] | (.predicted_seconds - .quiet_seconds) / $3 / 100e-6"
}

# expected_delay exponential|rare RANKS: the harmonic number; or, for Poisson counts with the mean
# 0.01 and the distribution F, the sum over k of 1 - F(k)^RANKS.
expected_delay() {
  awk -v law="$1" -v n="$2" 'BEGIN {
    if (law == "exponential") for (k = 1; k <= n; k++) sum += 1 / k
    else for (p = exp(-0.01); k < 8; p *= 0.01 / ++k) { f += p; sum += 1 - f ^ n }
    print sum
  }'
}

# is_within_5_percent VALUE EXPECTED
is_within_5_percent() {
  jq -en "$1 / $2 - 1 | fabs < 0.05" >/dev/null
}
