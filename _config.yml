title: Which sentences teach a word?
author: the ctxinfo project
copyright: "2026"
only_build_toc_files: true
bibtex_bibfiles: [book/references.bib]

repository:
  url: ""  # where the project is published. The manual's commands take their address from here.

execute:
  execute_notebooks: "off"  # notebooks are committed with their outputs

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath, substitution]

html:
  home_page_in_navbar: true
  announcement: ""

sphinx:
  local_extensions:
    root_layout: book/_ext
    no_thebe: book/_ext
    computed: book/_ext
    readable: book/_ext
    folding: book/_ext
  extra_extensions:
    - sphinx-mathjax-offline
  config:
    include_patterns: [book/*.md, notebooks/*.ipynb]
    myst_heading_anchors: 3
    bibtex_reference_style: author_year
    nb_render_markdown_format: myst
    nb_output_stderr: remove  # progress bars
    html_static_path: [book/_style]
    html_css_files: [book.css, verdicts.css]
    html_js_files: [folding.js, game.js]
    html_context:
      default_mode: auto
    html_theme_options:
      navbar_persistent: []
  recursive_update: true
