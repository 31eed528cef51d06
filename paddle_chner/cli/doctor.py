"""`chner doctor`: what this machine has, and whether it is being used."""

import argparse
import shutil
import subprocess
import timeit

from paddle_chner.cli import arguments

_ROWS, _INPUTS, _OUTPUTS = 1792, 768, 3072  # the largest product in a step on Weibo


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(commands, "doctor", run, "check versions, device and speed")
    arguments.add_device(parser)


def run(options: argparse.Namespace) -> None:
    from paddle_chner import cache, environment, runtime

    runtime.start(options.device)
    facts = environment.describe()
    rows = {**facts["versions"], "commit": facts["commit"] or "unknown", **facts["hardware"]}
    rows["speed"] = f"{_gigaflops():.0f} GFLOP/s in float32"
    print("\n".join(f"{name:<14}{value}" for name, value in rows.items()))
    print(f"\nCaches\n{cache.summary()}")
    if not runtime.paddle.is_compiled_with_cuda() and (gpus := _nvidia_gpus()):
        print(
            f"\n{gpus[0]} sits idle, because this is Paddle's CPU wheel. Uninstall paddlepaddle, "
            "then install paddlepaddle-gpu from https://www.paddlepaddle.org.cn/install/quick"
        )


def _gigaflops() -> float:
    from paddle_chner.models.ops import backend
    from paddle_chner.runtime import paddle

    operands = [paddle.ones(shape) for shape in ([_ROWS, _INPUTS], [_INPUTS, _OUTPUTS], [_OUTPUTS])]
    # Reading a value waits for a GPU to finish.
    times = timeit.repeat(lambda: backend().linear(*operands)[0, 0].item(), number=1, repeat=10)
    return 2 * _ROWS * _INPUTS * _OUTPUTS / min(times) / 1e9


def _nvidia_gpus() -> list[str]:
    if not shutil.which("nvidia-smi"):
        return []
    command = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    answer = subprocess.run(command, capture_output=True, text=True)
    return answer.stdout.splitlines() if answer.returncode == 0 else []
