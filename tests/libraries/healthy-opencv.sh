# OpenCV blurs an image, with code for several CPUs.
build() {
  cat >main.cc <<'C'
#include <opencv2/imgproc.hpp>
int main() { cv::Mat a = cv::Mat::ones(8, 8, CV_8U), b; cv::blur(a, b, {3, 3}); return b.empty(); }
C
  g++ -O1 -I/usr/include/opencv4 -c main.cc
}
link=(g++ main.o -Wl,-Bstatic -lopencv_imgproc -lopencv_core -Wl,-Bdynamic -ltbb -lz -lGL -llapack -lblas -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
