// SPDX-License-Identifier: BSD-3-Clause
// The MPI profile: time, visits and bytes by call and by rank.

views.push({
  id: 'mpi',
  title: 'MPI',
  applies: run => run.values.some(value => value.kind === 'mpi' && value.value !== null),
  draw: run => [
    byMetric(run.values.filter(value => value.kind === 'mpi'),
      chosen => partCharts('call', chosen)),
    rankChart('Time in MPI by rank, without its start and end',
      run.values.filter(value => value.kind === 'whole' && value.name === 'mpi_seconds')),
  ],
});
