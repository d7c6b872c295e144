# How Reprise's JVMs are run. The checkout's and the archive's launchers both read this file.
# shellcheck shell=sh disable=SC2086 # Lists of flags are split into words.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java

# Kafka's libraries use native code and Unsafe. A process that ran out of memory may have lost any
# of its threads, so it ends. A switchover that moves a name is followed within 5 s.
flags='--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
  -XX:+ExitOnOutOfMemoryError -Dsun.net.inetaddr.ttl=5 -XX:+UseCompactObjectHeaders'

# The machine code in a cache may not suit another processor, and Java 25 links some of it wrongly.
cache_flags='-XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching'

refuse() {
  echo "reprise: $1" >&2
  exit 1
}

require_java() {
  jvm=$("$java" -version 2>&1) || refuse "needs Java 25 or later, and cannot run $java."
  found=$(echo "$jvm" | sed -n 's/.* version "\([0-9]*\).*/\1/p')
  [ "$found" -ge 25 ] || refuse "needs Java 25 or later, but $java is Java $found. Set JAVA_HOME."
}

# name_cache PREFIX: sets `cache` to the AOT cache for this JVM and `classpath`. Java 25 may use a
# cache whose jars have changed, so the name depends on ours; libraries have versions in theirs.
name_cache() {
  key=$({
    echo "$jvm $flags $classpath"
    echo "$classpath" | tr ':' '\n' | grep '/retry-[a-z]*\.jar$' | tr '\n' '\0' | xargs -0 cat
  } | cksum | cut -d ' ' -f 1)
  cache_prefix=$1
  cache=$1-$key.aot
}

# make_cache ARGUMENT...: runs Java once in an empty folder and environment, where it can learn of no
# real server, and keeps the classes that it loaded.
make_cache() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" || exit
  env -i PATH="$PATH" HOME="${HOME:-}" "$java" $flags $cache_flags -Xmx1g -XX:TieredStopAtLevel=1 \
    -XX:AOTCacheOutput=cache -cp "$classpath" "$@" >log 2>&1 || { tail -n 20 log >&2 && exit 1; }
  rm -f "$cache_prefix"-*.aot
  mv cache "$cache.$$" && mv "$cache.$$" "$cache"
)

# Makes the cache for `start` and `demo`, unless there is one or the arguments only ask for help.
prepare_start() {
  case " $* ${JAVA_OPTS:-} " in *' -h '* | *' --help '* | *' -XX:AOTMode=off '*) return ;; esac
  if [ ! -e "$cache" ] && [ -w "$(dirname "$cache")" ]; then
    echo "Preparing a quicker start, once..." >&2
    # An empty file keeps a failure from costing time again.
    make_cache dev.reprise.standalone.TrainingRun 2>/dev/null || : >"$cache"
  fi
}

# run ARGUMENT...: becomes the JVM. It passes over a cache that does not suit JAVA_OPTS, in silence.
run() {
  if [ -s "${cache:-}" ]; then
    set -- $cache_flags -XX:AOTCache="$cache" '-Xlog:aot*=off,cds*=off' "$@"
  fi
  exec "$java" $flags ${JAVA_OPTS:-} "$@"
}
