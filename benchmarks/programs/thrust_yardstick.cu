// What compile times are compared with: a transform and a reduction in Thrust.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

#include <iostream>

int main() {
  thrust::device_vector<double> t(1 << 20);
  thrust::sequence(t.begin(), t.end());
  thrust::transform(t.begin(), t.end(), t.begin(),
                    [] __device__(double x) { return exp(0.01 * x); });
  std::cout << thrust::reduce(t.begin(), t.end()) << '\n';
}
