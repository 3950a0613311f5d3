"""The job script, on a real Slurm that runs in namespaces of its own and reaches nothing."""
import os
import re
import shutil
import subprocess
from pathlib import Path

from support import SOURCE, TACTUS
from test_lan import HOLDER, IP
from test_shards import PATIENCE, SMALL, RaceTest

# Slurm is unpacked here by scripts/fetch-slurm, or else installed.
ROOT = Path(os.environ.get("TACTUS_SLURM", "/")).resolve()
PLUGINS = next(ROOT.glob("usr/lib/*/slurm-wlm"), None)
NAMESPACES = ["unshare", "--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]
CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES
SlurmUser=root
PluginDir={plugins}
AuthInfo=socket={state}/munge.socket
StateSaveLocation={state}
SlurmdSpoolDir={state}/spool
SlurmctldPidFile={state}/slurmctld.pid
SlurmdPidFile={state}/slurmd.pid
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
ReturnToService=2
MessageTimeout=60
"""


def program(name):
    """Debian's package gives some of them a suffix, and links to that when it is installed."""
    paths = [ROOT / "usr/sbin" / (name + suffix) for suffix in ("-wlm", "")]
    return next((path for path in paths if path.exists()), None)


class Slurm(RaceTest):
    def setUp(self):
        super().setUp()
        if not (PLUGINS and all(map(program, ("munged", "slurmctld", "slurmd")))):
            self.skipTest("no Slurm: run scripts/fetch-slurm FOLDER, and set TACTUS_SLURM to that")
        if not (IP and shutil.which("unshare") and shutil.which("nsenter")):
            self.skipTest("no namespaces: they need ip, unshare and nsenter")
        self.state = self.folder / "slurm"
        self.state.mkdir()
        self.env = {name: value for name, value in os.environ.items()
                    if not name.startswith(("SLURM", "SBATCH", "SQUEUE", "SINFO"))}
        self.env.update(SLURM_CONF=str(self.state / "slurm.conf"), TACTUS=TACTUS,
                        PATH=f"{ROOT}/usr/bin:{os.environ['PATH']}",
                        LD_LIBRARY_PATH=f"{PLUGINS}:{PLUGINS.parent}")
        self.enter_namespaces()
        self.start_slurm()

    def enter_namespaces(self):
        """The holder is their first process. When it ends, the kernel kills all the others."""
        self.daemons = []
        self.holder = subprocess.Popen([*NAMESPACES, *HOLDER], stdin=subprocess.PIPE,
                                       stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(self.stop)
        if not self.holder.stdout.readline():
            self.skipTest(f"no namespaces: {self.holder.stderr.readline().decode()}")
        spaces = f"/proc/{self.holder.pid}/ns"
        self.enter = ["nsenter", f"--net={spaces}/net", f"--uts={spaces}/uts",
                      f"--mount={spaces}/mnt", f"--pid={spaces}/pid_for_children",
                      f"--wd={self.folder}"]
        self.inside("sh", "-c", "echo localhost >/proc/sys/kernel/hostname")
        self.inside(IP, "link", "set", "dev", "lo", "up")
        # Slurm resolves no address on a machine that has only 127.0.0.1.
        self.inside(IP, "address", "add", "127.0.0.2/8", "dev", "lo")

    def stop(self):
        self.holder.communicate()
        for daemon in self.daemons:
            daemon.wait(PATIENCE)

    def inside(self, *words):
        done = subprocess.run([*self.enter, *map(str, words)], env=self.env, check=False,
                              capture_output=True, encoding="utf-8", timeout=PATIENCE)
        self.assertEqual(done.returncode, 0, f"{words}: {done.stderr}{self.logs()}")
        return done.stdout

    def logs(self):
        return "".join(f"\n{path.name}:\n{path.read_text(errors='replace')[-2000:]}"
                       for path in self.folder.glob("*/*.log"))

    def start(self, name, *words):
        with open(self.state / f"{name}.log", "ab") as log:
            self.daemons.append(subprocess.Popen([*self.enter, program(name), *words], env=self.env,
                                                 stdin=subprocess.DEVNULL, stdout=log, stderr=log))

    def start_slurm(self):
        self.write("slurm/slurm.conf", CONFIGURATION.format(plugins=PLUGINS, state=self.state))
        self.write("slurm/munge.key", os.urandom(128))
        (self.state / "munge.key").chmod(0o600)
        self.start("munged", "--foreground", "--force", f"--socket={self.state}/munge.socket",
                   *(f"--{name}-file={self.state}/munge.{name}" for name in ("key", "pid", "seed")))
        self.until((self.state / "munge.socket").exists, self.logs)
        self.start("slurmctld", "-D")
        self.start("slurmd", "-D", "-d", program("slurmstepd"))
        self.until(lambda: self.inside("sinfo", "-h", "-o", "%t").strip() == "idle", self.logs)

    def queue(self, *words):
        return self.inside("squeue", "-h", "-o", "%T", *words).split()

    def test_a_job_that_is_killed_and_queued_again_gives_the_report_of_one_machine(self):
        words = [*SMALL, "--sweep", "goal=5,9", "--overwrite"]
        pipe = self.block("point-2-seed-1-a")
        said = self.inside(SOURCE / "docs/examples/slurm/tournament.sh", 2, *words)
        shards, merge = re.findall(r"\d+", said)
        task = f"{shards}_1"
        self.until(lambda: self.saved("results/shard-1-of-2.jsonl") == [1, 3, 5], self.logs)

        # The task is held until its pipe is gone. Slurm would otherwise wait two minutes.
        self.inside("scontrol", "requeuehold", task)
        self.until(lambda: self.queue("-j", task) == ["PENDING"], self.logs)
        self.assertEqual(self.queue("-j", merge), ["PENDING"])
        pipe.unlink()
        finished = pipe.with_name("point-1-seed-1-a.tacreplay")
        finished.unlink()
        self.inside("scontrol", "update", f"JobId={task}", "StartTime=now+2")
        self.inside("scontrol", "release", task)
        self.until(lambda: not self.queue(), self.logs)

        self.assertIn("Restarts=1", self.inside("scontrol", "show", "job", task))
        self.assertIn("JobState=COMPLETED", self.inside("scontrol", "show", "job", merge),
                      self.logs())
        self.assertTrue(pipe.is_file())
        self.assertFalse(finished.exists(), "a match that had finished was played again")
        for name, form in (("report.txt", []), ("report.json", ["--json"])):
            self.assertEqual(self.read(f"results/{name}").decode(),
                             self.tactus("tournament", *words, *form).stdout)
