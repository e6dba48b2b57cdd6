# unpack(NAME URL DIGEST FILES...): a release of a library, and the digest of those of its files that are used.
# It is not the archive's digest, so that a distribution's repacked archive of the same release serves too.
unpack(lua https://www.lua.org/ftp/lua-5.4.7.tar.gz
  d1b45b8b3b8ea7b4d35c294b9aa1da05755df980e6e6d6efe833704b19904f39 src/*.c src/*.h)
unpack(uv https://github.com/libuv/libuv/archive/refs/tags/v1.50.0.tar.gz
  3437cf71e7c721ae3a190bc863394f3f049a555d7dd76c5d6e715cb01da8e1bc src/*.c src/*.h include/*.h)
unpack(luv https://github.com/luvit/luv/archive/refs/tags/1.48.0-2.tar.gz
  1c865c502c50547fea1831f48bdc3e6c4f545776aa3b0f64f6b982511cbbdda7 src/*.c src/*.h)
# The tag, or the release archive, in which only the version's string differs.
unpack(cjson https://github.com/mpx/lua-cjson/archive/refs/tags/2.1.0.tar.gz
  03d9853676bbe37a71a08493fbeb9773aecb624b9bcffd2a1100a1fbed271328|1668b166b0c6ece510a5745121db91a24866bbfc0b312bcf57ac669a515a197f
  *.c *.h)
unpack(argparse https://github.com/luarocks/argparse/archive/refs/tags/0.7.1.tar.gz
  8ffab3c57e653580719a835cc6d54aa1611d4e0d32a16280014c42c8d0e43d18 src/argparse.lua)
