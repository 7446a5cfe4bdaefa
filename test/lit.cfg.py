"""Settings for the lit suites. CTest passes in the build, LLVM's tools and the toolkit."""

import os
import shutil
import subprocess

import lit.formats

config = globals()["config"]
lit_config = globals()["lit_config"]
build, llvm, cuda = (lit_config.params[name] for name in ("build", "llvm", "cuda"))
root = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
fake = f"{build}/test/fake"
precompiled = f"{build}/test/precompiled"  # Emptied whenever the build is configured.
cudart = f"{cuda}/lib64" if os.path.isdir(f"{cuda}/lib64") else f"{cuda}/lib"
data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")

config.name = "warptally"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = f"{root}/test"
config.test_exec_root = f"{build}/test/lit"

path = [f"{build}/bin", llvm, f"{cuda}/bin", f"{data}/warptally/cuobjdump/bin", os.environ["PATH"]]
config.environment.update(
    PATH=os.pathsep.join(path), CUDA_HOME=cuda, WARPTALLY_CLANG=f"{llvm}/clang++", LC_ALL="C"
)
if "GLIBC_TUNABLES" in os.environ:  # From tools/huge-pages.
    config.environment["GLIBC_TUNABLES"] = os.environ["GLIBC_TUNABLES"]
if shutil.which("cuobjdump", path=config.environment["PATH"]):
    config.available_features.add("cuobjdump")
if os.path.exists(f"{cuda}/include/cublas_v2.h"):
    config.available_features.add("cublas")
nvcc, trial = f"{cuda}/bin/nvcc", f"{precompiled}/empty.ptx"
if os.path.exists(nvcc) and not os.path.exists(trial):
    subprocess.run([nvcc, "-ptx", f"{precompiled}/empty.cu", "-o", trial], capture_output=True)
if os.path.exists(trial):
    config.available_features.add("nvcc")

# These reuse precompiled headers. A test of `warptally cc` itself spells it out, and does not.
cc = f"env WARPTALLY_CLANG={precompiled}/clang++ warptally cc --cuda-gpu-arch=sm_90"
clang = f"{precompiled}/clang++ --cuda-path={cuda} -Wno-unknown-cuda-version --cuda-gpu-arch=sm_90"
plugin = f"-fpass-plugin={build}/lib/libWarptallyPass.so -fverify-intermediate-code"
config.substitutions += [
    # The IR of one side after the pass.
    ("%device_ir", f"{clang} {plugin} -O3 -gline-tables-only --cuda-device-only -S -emit-llvm -o -"),
    ("%host_ir", f"{clang} {plugin} -gline-tables-only --cuda-host-only -S -emit-llvm -o -"),
    # Filters device IR down to one line of JSON for each kernel: {"symbol": ..., "code": ...}.
    ("%tables", f"{root}/test/support/tables"),
    # The same, down to one line for each site.
    ("%sites", f"{root}/test/support/tables | jq -rf {root}/test/support/sites.jq"),
    # Filters device IR down to the probes that each kernel has, outside its loops and in them.
    ("%probes", f"{root}/test/support/probes"),
    ("%clang", clang),
    ("%plugin", plugin),
    # Builds a program for the stand-in CUDA, and runs a command with it.
    ("%fake_cc", f"{cc} --cudart=none --no-cuda-include-ptx=all -L{fake} -lcuda -Wl,-rpath,{fake}"),
    ("%fake", f"env LD_LIBRARY_PATH={fake} WARPTALLY_CUPTI={fake}/libcuda.so.1"),
    # Runs a command on a stand-in for a node with several GPUs; see node/driver.c.
    ("%node", f"env LD_LIBRARY_PATH={build}/test/node"),
    # Builds a program with the plugin or with clang alone, for the real cudart.
    ("%cpu_cc", cc),
    ("%plain_cc", f"{clang} -O3 -gline-tables-only -L{cudart} -Wl,-rpath,{cudart} -lcudart"),
    # Runs a program on the CPU executor: with a profile, or with nothing but the stand-in.
    ("%cpu", "warptally run --device cpu"),
    ("%preload", f"env LD_PRELOAD={build}/lib/libwarptally-cpu.so"),
    # The command, built with the sanitizers.
    ("%report", f"{build}/test/unit/warptally-sanitized report"),
    ("%advise", f"{build}/test/unit/warptally-sanitized advise"),
    ("%queue", f"{build}/test/unit/warptally-sanitized queue"),
    ("%check", f"{build}/test/unit/warptally-sanitized check"),
    ("%valid_sarif", f"node {root}/test/support/validate-sarif.js"),
    ("%build", build),
    ("%profiles", f"{root}/test/profiles/v1"),
    ("%status", f"{root}/test/support/status"),
    ("%root", root),
    ("%build", build),
]
