// SPDX-License-Identifier: BSD-3-Clause
// A profiler to copy: a matrix product on a GPU, repeated for long enough to measure its energy.
//
//   nvcc -O2 cuda_product.cu -lwattif -o cuda_product
//   wattif run -- ./cuda_product [SIZE [SECONDS]]
//
// Kernels, copies, waits and energy are recorded without any call here; regions name the phases.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <wattif/regions.h>

enum { TILE = 16, MOST_SIZE = 16384, EXIT_USAGE = 2, EXIT_NO_GPU = 3 };

__global__ void multiply(int size, const float *a, const float *b, float *c)
{
    int row = blockIdx.y * TILE + threadIdx.y;
    int column = blockIdx.x * TILE + threadIdx.x;
    if (row < size && column < size) {
        float sum = 0;
        for (int k = 0; k < size; k++) {
            sum += a[row * size + k] * b[k * size + column];
        }
        c[row * size + column] = sum;
    }
}

static void need(cudaError_t status, int exit_status = EXIT_FAILURE)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        exit(exit_status);
    }
}

static float *allocate(size_t bytes)
{
    float *matrix = nullptr;
    need(cudaMalloc(&matrix, bytes));
    return matrix;
}

static void repeat_product(int size, double least_seconds, const float *a, const float *b, float *c)
{
    wattif::region region("multiply");
    int tiles = (size + TILE - 1) / TILE;
    auto start = std::chrono::steady_clock::now();
    long launches = 0;
    double seconds = 0;
    do {
        multiply<<<dim3(tiles, tiles), dim3(TILE, TILE)>>>(size, a, b, c);
        need(cudaGetLastError());
        need(cudaDeviceSynchronize());
        wattif_region_add("flops", 2.0 * size * size * size);
        launches++;
        seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    } while (seconds < least_seconds);
    printf("%ld launches in %.6f s\n", launches, seconds);
}

// C x must equal A (B x). The entries are small whole numbers, so no sum is rounded.
static bool is_product(int size, const std::vector<float> &a, const std::vector<float> &b,
                       const std::vector<float> &c)
{
    wattif::region region("check");
    std::vector<double> bx(size), difference(size);
    for (int i = 0; i < size * size; i++) {
        bx[i / size] += double(b[i]) * (i % size + 1);
    }
    for (int i = 0; i < size * size; i++) {
        difference[i / size] += double(c[i]) * (i % size + 1) - a[i] * bx[i % size];
    }
    return difference == std::vector<double>(size);
}

int main(int argc, char **argv)
{
    long size = argc > 1 ? strtol(argv[1], nullptr, 10) : 2048;
    double seconds = argc > 2 ? strtod(argv[2], nullptr) : 2;
    if (size < 1 || size > MOST_SIZE) {
        fprintf(stderr, "usage: cuda_product [SIZE [SECONDS]], with SIZE up to %d\n", MOST_SIZE);
        return EXIT_USAGE;
    }
    int gpus = 0;
    need(cudaGetDeviceCount(&gpus), EXIT_NO_GPU);

    std::vector<float> a(size * size), b(size * size), c(size * size);
    for (size_t i = 0; i < a.size(); i++) {
        a[i] = float(i % 7) - 3;
        b[i] = float(i % 5) - 2;
    }
    size_t bytes = a.size() * sizeof(float);
    float *gpu_a = allocate(bytes), *gpu_b = allocate(bytes), *gpu_c = allocate(bytes);
    {
        wattif::region region("upload");
        need(cudaMemcpy(gpu_a, a.data(), bytes, cudaMemcpyHostToDevice));
        need(cudaMemcpy(gpu_b, b.data(), bytes, cudaMemcpyHostToDevice));
    }
    repeat_product(size, seconds, gpu_a, gpu_b, gpu_c);
    {
        wattif::region region("download");
        need(cudaMemcpy(c.data(), gpu_c, bytes, cudaMemcpyDeviceToHost));
    }
    for (float *matrix : {gpu_a, gpu_b, gpu_c}) {
        need(cudaFree(matrix));
    }
    bool is_correct = is_product(size, a, b, c);
    printf("the product is %s\n", is_correct ? "correct" : "WRONG");
    return is_correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
