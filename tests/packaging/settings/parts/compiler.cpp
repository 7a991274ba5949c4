// Says which compiler built it.

const char* COMPILER_OF() {
#ifdef __CUDACC__
  return "cuda";
#else
  return "host";
#endif
}
