# shellcheck shell=bash
# Sourced by tests/slurm/run, inside its namespaces: a one-node Slurm with accounting, all of it under $root.

: "${root:?}"
export SLURM_CONF=$root/etc/slurm.conf
USER_ID=4242

as_user() { setpriv --reuid "$USER_ID" --regid "$USER_ID" --clear-groups env HOME="$root/kim" "$@"; }

# wait_for SECONDS COMMAND...
wait_for() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@" &>/dev/null; do
    if [ "$SECONDS" -ge "$deadline" ]; then
      tail -n 15 "$root"/log/* >&2
      fail "gave up waiting for: $*"
    fi
    sleep 1
  done
}

# The host and the user exist in these namespaces alone, so no recording holds a real name.
name_the_machine() {
  hostname node01
  ip link set lo up
  # The resolver gives Slurm no IPv4 address while 127.0.0.1 is the only one.
  ip address add 127.0.0.2/8 dev lo
  echo "127.0.0.1 localhost node01" >"$root/etc/hosts"
  printf '%s\n' root:x:0:0::/:/bin/sh "kim:x:$USER_ID:$USER_ID::$root/kim:/bin/sh" >"$root/etc/passwd"
  printf '%s\n' root:x:0: "kim:x:$USER_ID:" >"$root/etc/group"
  local file
  for file in hosts passwd group; do mount --bind "$root/etc/$file" "/etc/$file"; done
  install --directory --owner kim --group kim "$root/kim"
}

start_munge() {
  mungekey --create --keyfile "$root/etc/munge.key"
  munged --foreground --force --key-file "$root/etc/munge.key" --socket "$root/run/munge" \
    --pid-file "$root/run/munged.pid" --seed-file "$root/run/munge.seed" &>"$root/log/munged" &
  wait_for 60 munge --no-input --socket "$root/run/munge"
}

start_database() {
  local options=(--no-defaults --user=root --datadir="$root/database" --tmpdir="$root/run" --innodb-log-file-size=8M)
  mariadb-install-db "${options[@]}" --skip-test-db &>"$root/log/mariadb-install-db"
  mariadbd "${options[@]}" --socket="$root/run/mariadb" --bind-address=127.0.0.1 --skip-grant-tables \
    &>"$root/log/mariadbd" &
  wait_for 120 mariadb --no-defaults --socket="$root/run/mariadb" --execute 'select 1'

  install --mode 600 /dev/stdin "$root/etc/slurmdbd.conf" <<END
AuthInfo=socket=$root/run/munge
DbdHost=localhost
PidFile=$root/run/slurmdbd.pid
SlurmUser=root
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StorageUser=root
END
  slurmdbd -D &>"$root/log/slurmdbd" &
  wait_for 120 sacctmgr list cluster
  # sacct gives a user their scripts only if they have an account.
  {
    sacctmgr --immediate add cluster tide
    sacctmgr --immediate add account waves
    sacctmgr --immediate add user kim account=waves
  } >"$root/log/sacctmgr"
}

configure() {
  cat >"$SLURM_CONF" <<END
ClusterName=tide
SlurmctldHost=node01(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$root/run/munge
StateSaveLocation=$root/state
SlurmdSpoolDir=$root/spool
SlurmctldPidFile=$root/run/slurmctld.pid
SlurmdPidFile=$root/run/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=100
SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=2
SlurmdParameters=config_overrides
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=task=1
JobAcctGatherParams=OverMemoryKill
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=localhost
AccountingStoragePass=$root/run/munge
AccountingStoreFlags=job_script
FirstJobId=4411
MinJobAge=3600
NodeName=node01 NodeAddr=127.0.0.1 CPUs=8 RealMemory=2000
PartitionName=batch Nodes=node01 Default=YES MaxTime=60
END
  sed '/^AccountingStor/d' "$SLURM_CONF" >"$root/etc/no-accounting.conf"
}

node_is_idle() { [ "$(sinfo --noheader --format %t)" = idle ]; }

start_cluster() {
  mkdir "$root"/{etc,log,run,spool,state}
  name_the_machine
  configure
  start_munge
  start_database
  slurmctld -D &>"$root/log/slurmctld" &
  slurmd -D &>"$root/log/slurmd" &
  wait_for 120 node_is_idle
}

# reconfigure SED_SCRIPT
reconfigure() {
  sed --in-place "$1" "$SLURM_CONF"
  scontrol reconfigure
}

stop_daemon() {
  local pid
  pid=$(<"$root/run/$1.pid")
  kill "$pid"
  wait "$pid" || true
}
