// Prints what the libraries of parts/ return.
#include <iostream>

int public_function();
int from_cu_file();
const char* compiler_of_archived();
const char* compiler_of_plain();

int main() {
  std::cout << public_function() + from_cu_file() << ' ' << compiler_of_archived() << ' '
            << compiler_of_plain() << '\n';
}
