from pathlib import Path

from setuptools import find_packages, setup

setup(
    name="paddle_chner",
    version="0.2.3",
    description="Chinese named-entity recognition on PaddlePaddle: ERNIE-Joint and glyph models",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    python_requires=">=3.11,<3.12",  # docs/install.md says what holds each newer Python back
    packages=[
        *find_packages(include=["paddle_chner*"]),
        "paddle_chner.configs.recipes",
        "paddle_chner.configs.tables",
    ],
    package_dir={
        "paddle_chner.configs.recipes": "configs/recipes",
        "paddle_chner.configs.tables": "configs/tables",
    },
    package_data={"": ["*.yaml", "py.typed", "sample/*.jsonl", "*.safetensors"]},
    entry_points={"console_scripts": ["chner = paddle_chner.cli:main"]},
    install_requires=[
        # The CPU wheel; docs/install.md has the swap to paddlepaddle-gpu.
        "paddlepaddle>=3.3,<4",
        "paddlenlp==2.8.1",
        # PaddleNLP fails at import with newer releases of these two.
        "aistudio-sdk==0.2.6",
        "huggingface_hub>=0.30,<1",
        # PaddleNLP and Paddle import these without declaring them, and uv's environments lack them.
        "pip",
        "setuptools",
        "charset-normalizer>=3.3",
        "datasets>=5",  # for PaddleNLP
        "filelock>=3.13",
        "flask>=3.1",
        "fonttools>=4.50",
        "joblib>=1.3",
        "matplotlib>=3.8",
        "ml-dtypes>=0.5",  # ONNX Runtime's quantiser imports it without declaring it
        "noto-cjk-sans-otc==0.0.1",
        "numba>=0.61",
        "numpy>=2.1",
        "onnx>=1.16",
        "onnxruntime>=1.20",
        "paddle2onnx>=2.1,<3",
        "pillow>=10.1",
        "platformdirs>=4",
        "pooch>=1.8",
        "psutil>=5.9",
        "py-cpuinfo>=9",
        "pydantic>=2.7,<3",
        "pyyaml>=6",
        "requests>=2.31",
        "safetensors>=0.6",
        "scipy>=1.11",
        "seqeval>=1.2",
        "tabulate[widechars]>=0.9",
        "threadpoolctl>=3.5",
        "tqdm>=4.66",
        "visualdl>=2.5.3,<3",
        "xxhash>=3",
    ],
    extras_require={
        "dev": [
            "hypothesis",
            "mypy",
            "pytest",
            "pytest-timeout",
            "ruff",
            "selenium",
            "types-psutil",
            "types-PyYAML",
            "types-requests",
            "types-tabulate",
            "types-tqdm",
        ],
        "benchmark": ["torch", "transformers<5", "pytorch-crf"],
    },
)
