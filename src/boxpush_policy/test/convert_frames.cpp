// Converts frames from stdin to stdout, for builds with sanitizers or for another CPU.
// In: "ENCODING WIDTH HEIGHT STEP SIZE OUT_WIDTH OUT_HEIGHT\n", then SIZE bytes.
// Out: "1" and the pixels, or "0" for a refusal.
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "../src/frame.hpp"

int main() {
  std::string encoding;
  int64_t width, height, step;
  size_t size;
  int out_width, out_height;
  while (std::cin >> encoding >> width >> height >> step >> size >> out_width >> out_height) {
    std::cin.ignore();
    std::vector<uint8_t> data(size), rgb(3 * out_width * out_height);
    std::cin.read(reinterpret_cast<char*>(data.data()), size);
    try {
      const boxpush::Frame frame{data.data(), size, width, height, step, encoding, false};
      boxpush::to_input(frame, rgb.data(), out_width, out_height);
      std::cout.put('1').write(reinterpret_cast<char*>(rgb.data()), rgb.size());
    } catch (const std::invalid_argument&) {
      std::cout.put('0');
    }
  }
}
