// Hand-written CUDA, and the device-to-device copy that sets the limit on a GPU.
#include "device_result.hpp"

namespace {

__global__ void multiply_add_kernel(const float4* a, const float4* b, const float4* c, float4* y) {
  const unsigned i = (blockIdx.x * blockDim.x) + threadIdx.x;
  const float4 p = a[i];
  const float4 q = b[i];
  const float4 r = c[i];
  y[i] = {(p.x * q.x) + r.x, (p.y * q.y) + r.y, (p.z * q.z) + r.z, (p.w * q.w) + r.w};
}

__global__ void transpose_kernel(const float* from, float* to, std::size_t side) {
  __shared__ float tile[32][33];
  const std::size_t x = std::size_t{blockIdx.x} * 32;
  const std::size_t y = std::size_t{blockIdx.y} * 32;
  for (unsigned row = threadIdx.y; row < 32; row += 8)
    tile[row][threadIdx.x] = from[((y + row) * side) + x + threadIdx.x];
  __syncthreads();
  for (unsigned row = threadIdx.y; row < 32; row += 8)
    to[((x + row) * side) + y + threadIdx.x] = tile[threadIdx.x][row];
}

job copy(inputs given) {
  const auto from = uploaded<float>(given[0]);
  const auto bytes = static_cast<std::size_t>(given[0].size()) * sizeof(float);
  return fills<float>(given[0].size(), [=](float* to) {
    check(cudaMemcpyAsync(to, from.get(), bytes, cudaMemcpyDeviceToDevice));
  });
}

job transfers(inputs given) {
  const auto from = std::make_shared<std::vector<char>>(given[0].bytes);
  const auto back = std::make_shared<std::vector<float>>(given[0].size());
  const std::size_t bytes = back->size() * sizeof(float);
  return fills<float>(given[0].size(), [=](float* device) {
    check(cudaMemcpy(device, from->data(), bytes, cudaMemcpyHostToDevice));
    check(cudaMemcpy(back->data(), device, bytes, cudaMemcpyDeviceToHost));
  });
}

// Sizes are powers of two from 2^10 up, so these two need no guards.
job multiply_add(inputs given) {
  const std::vector in{uploaded<float>(given[0]), uploaded<float>(given[1]),
                       uploaded<float>(given[2])};
  const auto blocks = static_cast<unsigned>(given[0].size() / 1024);
  return fills<float>(given[0].size(), [=](float* y) {
    const auto packs = [](float* values) { return reinterpret_cast<float4*>(values); };
    multiply_add_kernel<<<blocks, 256>>>(packs(in[0].get()), packs(in[1].get()), packs(in[2].get()),
                                         packs(y));
  });
}

job transposed_copy(inputs given) {
  const auto from = uploaded<float>(given[0]);
  const auto side = static_cast<unsigned>(given[0].shape[0]);
  return fills<float>(given[0].size(), [=](float* to) {
    transpose_kernel<<<dim3(side / 32, side / 32), dim3(32, 8)>>>(from.get(), to, side);
  });
}

const job_list listed{
    {"copy", copy},
    {"transfers", transfers},
    {"a * b + c", multiply_add},
    {"transposed copy", transposed_copy},
};

}  // namespace
