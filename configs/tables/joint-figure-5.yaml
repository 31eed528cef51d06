title: "ERNIE-Joint, Figure 5: seconds per epoch on MSRA"
dataset: msra
kind: curves
columns: [seconds]
take_turns: true
rows:
  - name: ERNIE
    recipe: plain
  - name: ERNIE-Joint
    recipe: joint
