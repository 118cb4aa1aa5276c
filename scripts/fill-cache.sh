#!/usr/bin/env bash
# Puts spaCy's English model and WordNet into slhcat-kg's cache from conda-forge and Debian, for
# machines that reach package registries and little else. What is still missing afterwards is left
# to the libraries' own downloaders.
set -euo pipefail
umask go-w  # NLTK reads no data that others can write
python=${1:?usage: fill-cache.sh PYTHON}
cache=$("$python" -c 'from slhcat_kg.language.resources import cache_folder; print(cache_folder())')
mkdir -p "$cache"
work=$(mktemp -d "$cache/.fill-XXXXXX")
trap 'rm -rf "$work"' EXIT

spacy_from_conda_forge() {
  command -v micromamba >/dev/null &&
    micromamba create -y -q -p "$work/conda" -c conda-forge --no-deps spacy-model-en_core_web_sm=3.8.0 &&
    cp -RL "$(find "$work/conda" -type d -name en_core_web_sm-3.8.0 | head -n 1)" "$work/model" &&
    mv "$work/model" "$cache/en_core_web_sm-3.8.0"
}

debian_wordnet() {
  (cd "$work" && apt-get download -qq wordnet-base wordnet-sense-index 2>/dev/null)
}

# NLTK also wants the list of WordNet's lexicographer files, which Debian leaves out.
lexnames() {
  printf '%s\n' adj.{all,pert} adv.all \
    noun.{Tops,act,animal,artifact,attribute,body,cognition,communication,event,feeling,food} \
    noun.{group,location,motive,object,person,phenomenon,plant,possession,process,quantity} \
    noun.{relation,shape,state,substance,time} \
    verb.{body,change,cognition,communication,competition,consumption,contact,creation} \
    verb.{emotion,motion,perception,possession,social,stative,weather} adj.ppl |
    awk '{ printf "%02d\t%s\t%d\n", NR - 1, $1, /^noun/ ? 1 : /^verb/ ? 2 : /^adj/ ? 3 : 4 }'
}

wordnet_from_debian() {
  command -v apt-get >/dev/null || return 1
  debian_wordnet || { apt-get update -qq && debian_wordnet; } || return 1
  for package in "$work"/*.deb; do dpkg-deb -x "$package" "$work/debian" || return 1; done
  lexnames >"$work/debian/usr/share/wordnet/lexnames" &&
    mkdir -p "$cache/nltk_data/corpora" &&
    mv "$work/debian/usr/share/wordnet" "$cache/nltk_data/corpora/wordnet"
}

[ -e "$cache/en_core_web_sm-3.8.0" ] || spacy_from_conda_forge ||
  echo "No conda-forge here: spaCy will download its model itself."
compgen -G "$cache/nltk_data/corpora/wordnet*" >/dev/null || wordnet_from_debian ||
  echo "No Debian packages here: NLTK will download WordNet itself."
