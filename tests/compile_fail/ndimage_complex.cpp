// error: ndimage works on real numbers
#include <devarray/ndimage.hpp>

int main() { devarray::ndimage::median_filter(devarray::empty<devarray::complex<float>>({3}), 3); }
