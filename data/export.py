"""Writes the tables that come from scikit-learn. Run from this folder: python export.py"""
from sklearn import datasets


def write(name, frame):
    frame.columns = [column.replace(" ", "_").replace("/", "_") for column in frame.columns]
    frame.to_csv(f"{name}.csv", index=False, float_format="%.10g")


wine = datasets.load_wine(as_frame=True)
write("wine", wine.data.assign(cultivar=wine.target.map({0: "A", 1: "B", 2: "C"})))

cancer = datasets.load_breast_cancer(as_frame=True)
write("breast-cancer", cancer.data.assign(diagnosis=cancer.target.map({0: "malignant", 1: "benign"})))
