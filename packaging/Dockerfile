# SPDX-License-Identifier: BSD-3-Clause
# wattif with both MPIs, on NVIDIA's toolkit, which brings CUPTI. From the top of the source:
#   docker build --file packaging/Dockerfile --tag wattif .
ARG BASE=docker.io/nvidia/cuda:12.6.3-devel-ubuntu24.04
FROM $BASE

COPY . /usr/src/wattif
RUN /usr/src/wattif/packaging/container-setup.sh /usr/local \
    && ldconfig \
    && rm -rf /var/lib/apt/lists/*

CMD ["bash"]
