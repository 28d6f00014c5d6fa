# From the top of the checkout: conda env create -f environment.yml && conda activate regmetrics
name: regmetrics
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.16
  - babel>=2.14
  - beautifulsoup4>=4.12
  - filelock>=3.13
  - ipython>=8.20
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyter_core>=5
  - jupyterlab>=4.2
  - matplotlib-base>=3.8
  - mistune>=3.0
  - msgspec>=0.18
  - nbgrader>=0.9.5,<0.10
  - nbval
  - nh3>=0.2.15
  - numpy>=1.26
  - pandas>=2.1
  - psutil>=5.9
  - pytest-xdist
  - rich>=13
  - scikit-learn>=1.4
  - typer>=0.18
  - pip
  # The course itself, with the few small libraries that are not listed above.
  - pip:
      - --editable .
