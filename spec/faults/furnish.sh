#!/bin/sh
# Makes what the servers offer, in served/, and the healthy machine that each fault starts from, in healthy/.
set -eu
cd "$FAULTS"
mkdir -p served machine/bin machine/home/.ssh machine/work machine/temp
export HOME="$FAULTS/machine/home"

# certificate NAME ISSUER DAYS
certificate() {
  openssl req -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj "/CN=$1" -keyout "$1.key" |
    openssl x509 -req -CA "$2.pem" -CAkey "$2.key" -days "$3" -extfile names -out "$1.pem"
}

cd served
echo "subjectAltName=DNS:registry.test,DNS:mirror.test,DNS:git.test,DNS:other.test" >names
for authority in known-root corp-root stranger-root; do
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj "/CN=$authority" \
    -keyout $authority.key -out $authority.pem
done
certificate good known-root 2
certificate expired known-root -1
certificate corp corp-root 2
certificate stranger stranger-root 2
cat known-root.pem corp-root.pem >system.pem

mkdir -p left/package wheel/checker-1.0.dist-info
echo '{ "name": "left", "version": "1.0.0", "bin": "index.js" }' >left/package/package.json
echo '#!/usr/bin/env node' >left/package/index.js
tar -czf left.tgz -C left package
for manager in pnpm10 yarn; do
  tar -c -C "$TOP/spec/support/managers/node_modules" --transform "s/^$manager/package/" $manager | gzip -1 >${manager%10}.tgz
done
(
  cd wheel
  echo 'def main(): pass' >checker.py
  printf 'Metadata-Version: 2.1\nName: checker\nVersion: 1.0\n' >checker-1.0.dist-info/METADATA
  printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >checker-1.0.dist-info/WHEEL
  printf '[console_scripts]\nchecker = checker:main\n' >checker-1.0.dist-info/entry_points.txt
  : >checker-1.0.dist-info/RECORD
  python3 -m zipfile -c ../checker-1.0-py3-none-any.whl checker.py checker-1.0.dist-info
)
python3 -m venv ../shared-venv
git init -q --bare repo.git
git -C repo.git update-server-info

ssh-keygen -q -t ed25519 -N '' -f host_key
ssh-keygen -q -t ed25519 -N '' -f "$HOME/.ssh/id_ed25519"
cp "$HOME/.ssh/id_ed25519.pub" ../machine/authorized_keys
echo "[git.test]:2222 $(cat host_key.pub)" >"$HOME/.ssh/known_hosts"
cat >sshd_config <<CONFIG
ListenAddress 127.0.0.1:2222
HostKey $FAULTS/served/host_key
AuthorizedKeysFile $FAULTS/machine/authorized_keys
PidFile none
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
PerSourcePenalties no
SetEnv PATH=/usr/bin
CONFIG

cd ../machine
ln -s /usr/bin/* bin
for tool in node npm npx; do ln -sf "$CACHE/agents-node/bin/$tool" bin; done
for tool in pnpm10/bin/pnpm.cjs yarn/bin/yarn.js; do
  name=${tool##*/}
  ln -sf "$TOP/spec/support/managers/node_modules/$tool" "bin/${name%.*}"
done
ln -sf "$CACHE/faults/bin/docker" "$TOP/build/bin/pinsh" bin
rm -f bin/git-lfs bin/gh
ln -s "$FAULTS/docker.sock" docker.sock

cat >profile <<PROFILE
export M=$FAULTS/machine SERVED=$FAULTS/served
export HOME=\$M/home TMPDIR=\$M/temp VIRTUAL_ENV=$FAULTS/shared-venv DOCKER_HOST=unix://\$M/docker.sock
export PATH=\$VIRTUAL_ENV/bin:\$M/bin:\$HOME/prefix/bin
export CURL_CA_BUNDLE=\$SERVED/system.pem NODE_EXTRA_CA_CERTS=\$SERVED/known-root.pem
export GIT_TERMINAL_PROMPT=0 GIT_CONFIG_NOSYSTEM=1
export PIP_INDEX_URL=https://registry.test:8443/simple PIP_CERT=\$SERVED/system.pem PIP_RETRIES=1 PIP_NO_CACHE_DIR=1
export PIP_DISABLE_PIP_VERSION_CHECK=1
cd \$M/work
PROFILE
cat >"$HOME/.npmrc" <<NPMRC
registry=https://registry.test:8443/
prefix=$HOME/prefix
fetch-retries=0
update-notifier=false
audit=false
NPMRC
git config --global user.name Dev
git config --global user.email dev@example.test
git config --global http.sslCAInfo "$FAULTS/served/system.pem"
git config --global credential.helper '!f() { echo username=dev; echo password=right; }; f'

cd work
git init -q
git remote add origin https://git.test:8443/repo.git
echo '{ "name": "app", "version": "1.0.0", "scripts": { "lint": "left" }, "dependencies": { "left": "1.0.0" } }' >package.json
echo : >not-executable
mkdir -p node_modules/.bin
cp -r ../../served/left/package node_modules/left
chmod +x node_modules/left/index.js
ln -s ../left/index.js node_modules/.bin/left
cp -a "$FAULTS/machine" "$FAULTS/healthy"
