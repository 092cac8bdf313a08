#!/usr/bin/env bash
# Runs the tests that use fairseq against conda-forge's upstream 0.12.3, in an environment in WORK.
# Usage: eval/upstream_fairseq.sh WORK [options for pytest]. It needs micromamba and a compiler.
set -euo pipefail
environment=$(realpath -m "${1:?give a folder to work in}/upstream-fairseq")
cd "$(dirname "$0")/.."

[ -d "$environment" ] ||
    micromamba create --quiet -y -p "$environment" -c conda-forge python=3.10 pip fairseq=0.12.3 pytorch-cpu
export PATH=$environment/bin:$PATH
# Not [train], which would put fairseq-fixed over it.
pip install --quiet -e '.[prepare]' pytest hypothesis sacremoses
python -c 'import fairseq, torch; print("fairseq", fairseq.__version__, "on torch", torch.__version__)'
pytest tests/training tests/prediction/test_prediction.py tests/translation/test_backends.py "${@:2}"
