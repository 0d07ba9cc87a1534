# SPDX-License-Identifier: BSD-3-Clause
"""The Spack recipe, with a variant for each switch of cmake/Features.cmake."""
import os
from typing import List

from spack.package import conflicts, depends_on, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Wattif(CMakePackage):
    """Measures a parallel program's time, counters, energy and MPI calls, and predicts it on
    another machine."""

    # The tarball of 'make package', in the current folder or in a mirror.
    url = f"file://{os.getcwd()}/wattif-0.1.0.tar.gz"
    manual_download = True

    license("BSD-3-Clause")

    version("0.1.0")

    variant("openmpi", default=True, description="Programs that use Open MPI")
    variant("mpich", default=False, description="Programs that use MPICH, Intel MPI or Cray MPI")
    variant("papi", default=True, description="PAPI's derived presets")
    variant("libpfm", default=True, description="A processor's native events")
    variant("scotch", default=True, description="Optimised placements")
    variant("starpu", default=False, description="The adapter for StarPU")
    variant("d3", default=True, description="The report, with the D3 that the tarball carries")
    variant("microhttpd", default=True, description="Serving the report")
    variant("nvcc", default=False, description="Compile the CUDA example; measuring needs none")
    variant("openblas", default=False, description="Compile the StarPU example")

    depends_on("c", type="build")
    depends_on("cmake@3.20:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("expat")
    depends_on("hwloc@2:")
    depends_on("jansson")
    depends_on("libyaml")
    depends_on("otf2@3:")
    depends_on("sqlite@3.26:")
    depends_on("zlib-api")

    depends_on("openmpi", when="+openmpi")
    depends_on("mpi", when="+mpich")
    depends_on("papi", when="+papi")
    depends_on("libpfm4", when="+libpfm")
    depends_on("scotch@7: +shared", when="+scotch")
    depends_on("starpu@1.3", when="+starpu")
    depends_on("libmicrohttpd@0.9.53:", when="+microhttpd")
    depends_on("cuda", when="+nvcc", type="build")
    depends_on("openblas", when="+openblas")

    conflicts("+openmpi", when="+mpich", msg="Spack gives a package one MPI; add ~openmpi")
    conflicts("^openmpi", when="+mpich", msg="+mpich needs an MPI of MPICH's ABI")

    def cmake_args(self) -> List[str]:
        switches = ("openmpi", "mpich", "papi", "libpfm", "scotch", "starpu", "d3", "microhttpd",
                    "nvcc", "openblas")
        arguments = [self.define_from_variant(f"WATTIF_WITH_{name.upper()}", name)
                     for name in switches]
        for abi, provider in (("openmpi", "openmpi"), ("mpich", "mpi")):
            if self.spec.satisfies(f"+{abi}"):
                arguments.append(self.define(f"WATTIF_MPICC_{abi}", self.spec[provider].mpicc))
        return arguments
