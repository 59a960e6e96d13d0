#!/usr/bin/env bash
# Starts a one-node Slurm from Debian's packages, runs a command against it, and stops it. As root:
#
#   apt-get install slurmctld slurmd munge
#   tests/workflows/replication/one_node_slurm.sh .venv/bin/pytest -m slurm
#
# All its files are in a temporary folder. A job in the partition `urgent` pre-empts those in `usual`.
set -euo pipefail
home=$(mktemp -d)
trap 'kill $(jobs -p); wait; rm -rf "$home"' EXIT
mkdir "$home/state" "$home/spool"
export SLURM_CONF=$home/slurm.conf
node=$(hostname -s)
echo CgroupPlugin=cgroup/v1 > "$home/cgroup.conf"
cat > "$SLURM_CONF" <<CONF
ClusterName=one
SlurmctldHost=$node(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=16817
SlurmdPort=16818
AuthInfo=socket=$home/munge.socket,cred_expire=10
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=2,batch_sched_delay=0
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
KillWait=1
NodeName=$node NodeAddr=127.0.0.1 CPUs=1 RealMemory=8000
PartitionName=usual Nodes=ALL Default=YES PriorityTier=1
PartitionName=urgent Nodes=ALL PriorityTier=2
CONF

(umask 077 && head -c 128 /dev/urandom > "$home/munge.key")
munged --foreground --force --key-file="$home/munge.key" --socket="$home/munge.socket" \
    --pid-file="$home/munged.pid" --seed-file="$home/munge.seed" 2> "$home/munged.log" &
sleep 1
slurmctld -D 2> "$home/slurmctld.log" &
slurmd -D 2> "$home/slurmd.log" &
if ! timeout 60 bash -c 'until sinfo --noheader --format=%T | grep -qx idle; do sleep 1; done'; then
    tail "$home"/*.log
    exit 1
fi
"$@"
