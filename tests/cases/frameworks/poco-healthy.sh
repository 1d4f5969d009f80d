# A program names the usual Poco libraries, and uses only the foundation.
build() {
  cat >main.cc <<'C'
#include <Poco/Logger.h>
#include <cstdio>
int main() { Poco::Logger::get("a"); puts("works"); }
C
  g++ -w -c main.cc
}
link=(g++ main.o -lPoco{NetSSL,Crypto,Net,Util,JSON,XML,Zip,DataSQLite,Data,Foundation} -o app)
intended=(works)
