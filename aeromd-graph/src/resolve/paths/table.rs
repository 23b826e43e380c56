//! What formats and frameworks do with files, as data. Each list is of words between spaces.

use super::convention::Cue::{After, Key, Line, Operand};
use super::convention::Place::{Above, Anywhere, Folder, Module, Named, Package, Root, Task, Top};
use super::convention::{Convention, Lookup};

const MARKUP: &str = "*.html *.htm *.xhtml *.vue *.svelte *.astro";
const TEMPLATES: &str =
    "*.html *.htm *.xml *.txt *.json *.jinja *.jinja2 *.j2 *.njk *.twig *.liquid";
const STYLES: &str = "*.css *.scss *.sass *.less *.styl *.pcss";
const SCRIPTS: &str = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts";
const DATA: &str = "*.json *.jsonc *.toml *.yaml *.yml *.cfg *.ini";
const COMPOSE: &str = "compose*.yml compose*.yaml docker-compose*.yml docker-compose*.yaml";
const DOCKERFILES: &str = "Dockerfile Dockerfile.* *.Dockerfile *.dockerfile Containerfile";
const TEMPLATE_TAGS: &str = "{%extends {%include {%import {%from {%embed";
const STYLE_FORMS: &str = "{} {}.scss _{}.scss _{} {}.sass _{}.sass {}.less {}.css {}.styl \
    {}/_index.scss {}/index.scss";
pub(super) const SCRIPT_FORMS: &str =
    "{} {}.js {}.ts {}.mjs {}.cjs {}.jsx {}.tsx {}.json {}/index.js {}/index.ts";
const VIEW_FORMS: &str = "{}.html {}.ftlh {}.mustache";
const TEMPLATE_FOLDERS: &[super::convention::Place] = &[Named("templates"), Named("jinja2")];
const SERVED: &[super::convention::Place] =
    &[Folder, Named("public"), Named("static"), Named("www"), Package, Above];

/// A framework's row comes before a format's, since the first look-up that fits a path decides.
pub(super) static CONVENTIONS: &[Convention] = &[
    Convention {
        name: "Django",
        marker_files: "manage.py",
        lookups: &[
            Lookup::hard(
                "*.py",
                After(
                    "render(*, render_to_string( get_template( TemplateResponse(*, template_name=",
                ),
                TEMPLATE_FOLDERS,
            ),
            Lookup::hard(TEMPLATES, After("{%extends {%include"), TEMPLATE_FOLDERS),
            Lookup::hard(TEMPLATES, After("{%static"), &[Named("static"), Named("assets")]),
            Lookup::soft("*.py", After("static( finders.find("), &[Named("static")]),
            Lookup::soft("*.py", After("call_command("), &[Named("commands")]).with_forms("{}.py"),
            Lookup::soft("*", After("manage.py django-admin"), &[Named("commands")])
                .with_forms("{}.py"),
        ],
        loads: "**/management/commands/*.py **/migrations/*.py **/admin.py **/apps.py **/models.py \
            **/locale/*/LC_MESSAGES/*",
        calls: "Command Meta Migration add_arguments app_name application handle handler400 handler403 \
            handler404 handler500 ready register urlpatterns",
        registers: "action display filter inclusion_tag receiver register simple_tag tag",
        test_settings: "manage.py",
        ..Convention::NONE
    },
    Convention {
        name: "Flask",
        dependencies: "flask quart",
        lookups: &[
            Lookup::hard("*.py", After("render_template( stream_template("), TEMPLATE_FOLDERS),
            Lookup::hard(TEMPLATES, After("{%extends {%include"), TEMPLATE_FOLDERS),
            Lookup::hard(
                TEMPLATES,
                After("'static',filename= \"static\",filename="),
                &[Named("static")],
            ),
            Lookup::soft("*", After("filename= send_static_file("), &[Named("static")]),
        ],
        loads: "app.py wsgi.py .env .flaskenv",
        calls: "app application create_app make_app",
        registers: "*errorhandler *_processor *_request *_loader command delete get group patch post put \
            route teardown_* template_*",
        ..Convention::NONE
    },
    Convention {
        name: "FastAPI, Click and Celery",
        dependencies: "celery click fastapi typer",
        registers: "callback command delete exception_handler get group middleware on_event patch post \
            put shared_task task websocket *_validator",
        ..Convention::NONE
    },
    Convention {
        name: "Nest",
        dependencies: "@nestjs/core",
        loads: "src/main.ts",
        calls: "beforeApplicationShutdown onApplicationBootstrap onApplicationShutdown \
            onModuleDestroy onModuleInit",
        registers: "All Cron Delete Get Head Interval Mutation OnEvent Options Patch Post Process Put Query",
        ..Convention::NONE
    },
    Convention {
        name: "Alembic",
        dependencies: "alembic flask-migrate",
        loads: "alembic.ini **/{alembic,migrations}/{alembic.ini,env.py,script.py.mako} \
            **/{alembic,migrations}/versions/*.py",
        calls: "branch_labels depends_on down_revision downgrade revision upgrade",
        ..Convention::NONE
    },
    Convention {
        name: "Spring",
        dependencies: "org.springframework.boot",
        lookups: &[
            Lookup::soft(
                "*.java",
                After("return ModelAndView( setViewName( view().name("),
                TEMPLATE_FOLDERS,
            )
            .with_forms(VIEW_FORMS),
            Lookup::soft("*.java", After("="), &[Anywhere]).with_forms(VIEW_FORMS),
        ],
        loads: "src/main/java/**/*Application.java \
            src/*/resources/application*.{properties,yml,yaml} src/*/resources/messages*.properties \
            src/*/resources/{schema,data}*.sql src/*/resources/banner.txt \
            src/*/resources/{logback,log4j2}*.xml src/*/resources/db/migration/** \
            src/*/resources/templates/error.html src/*/resources/templates/error/*",
        registers: "*Advice *Controller *Handler *Listener *Mapping Bean Component Configuration Entity \
            InitBinder ModelAttribute PostConstruct PreDestroy Repository Scheduled Service",
        ..Convention::NONE
    },
    Convention {
        name: "Next",
        dependencies: "next",
        loads: "{,src/}pages/** {,src/}{middleware,proxy,instrumentation,instrumentation-client,mdx-components}.* \
            {,src/}app/**/{page,layout,loading,error,global-error,not-found,forbidden,unauthorized,route,template,default}.{js,jsx,ts,tsx,mdx} \
            {,src/}app/**/{favicon,icon,apple-icon,opengraph-image,twitter-image,sitemap,robots,manifest}.*",
        calls: "DELETE GET HEAD OPTIONS PATCH POST PUT config dynamic dynamicParams fetchCache \
            generateMetadata generateStaticParams generateViewport getServerSideProps getStaticPaths \
            getStaticProps maxDuration metadata middleware preferredRegion proxy register revalidate \
            runtime viewport",
        ..Convention::NONE
    },
    Convention {
        name: "Nuxt",
        dependencies: "nuxt",
        loads: "{,app/}{components,composables,layouts,middleware,pages,plugins,utils}/** \
            {,app/}{app,error}.vue {,app/}app.config.* server/{api,routes,middleware,plugins,utils}/** \
            modules/** shared/{utils,types}/*",
        ..Convention::NONE
    },
    Convention {
        name: "SvelteKit",
        dependencies: "@sveltejs/kit",
        loads: "src/routes/**/+* src/params/* src/{app,error}.html src/hooks{,.client,.server}.* \
            src/{service-worker,params,instrumentation.server}.* src/service-worker/index.*",
        calls: "DELETE GET HEAD OPTIONS PATCH POST PUT actions config csr entries fallback handle \
            handleError handleFetch init load match prerender reroute ssr trailingSlash transport",
        ..Convention::NONE
    },
    Convention {
        name: "Astro",
        dependencies: "astro",
        loads: "src/pages/** src/{middleware,content.config}.* src/{actions,middleware}/index.* src/content/config.*",
        calls: "ALL DELETE GET HEAD OPTIONS PATCH POST PUT collections getStaticPaths onRequest partial prerender server",
        ..Convention::NONE
    },
    Convention {
        name: "React Router",
        dependencies: "@react-router/dev @remix-run/dev",
        loads: "app/{root,routes,entry.client,entry.server}.* app/routes/**",
        calls: "ErrorBoundary HydrateFallback Layout action clientAction clientLoader handle headers links \
            loader meta middleware shouldRevalidate",
        ..Convention::NONE
    },
    Convention {
        name: "Create React App",
        dependencies: "react-scripts",
        loads: "src/{index,setupProxy,setupTests,service-worker}.{js,jsx,ts,tsx} public/index.html",
        ..Convention::NONE
    },
    Convention {
        name: "Vite",
        dependencies: "vite",
        lookups: &[Lookup::hard("index.html", After("<script*src="), &[Folder, Named("public")])],
        loads: "index.html .env .env.*",
        ..Convention::NONE
    },
    Convention {
        name: "Angular",
        dependencies: "@angular/core",
        lookups: &[
            Lookup::hard("*.ts", After("templateUrl: styleUrl: styleUrls:[*"), &[Folder]),
            Lookup::soft(
                "angular.json project.json",
                Key("*.options.* *.sourceRoot"),
                &[Folder, Top],
            ),
        ],
        calls: "ngAfterContentChecked ngAfterContentInit ngAfterViewChecked ngAfterViewInit \
            ngDoBootstrap ngDoCheck ngOnChanges ngOnDestroy ngOnInit",
        registers: "HostBinding HostListener",
        ..Convention::NONE
    },
    Convention {
        name: "Jest and Vitest",
        marker_files: "package.json",
        lookups: &[
            Lookup::soft(
                SCRIPTS,
                After("setupFiles:* setupFiles:[* setupFilesAfterEnv:[* globalSetup:*"),
                &[Folder, Package],
            )
            .with_forms(SCRIPT_FORMS)
            .for_tests(),
            Lookup::soft("package.json", Key("jest.setupFiles* jest.global*"), &[Folder])
                .for_tests(),
        ],
        loads: "**/__mocks__/**",
        companions: "__mocks__/{} __snapshots__/{}.snap",
        test_settings: "jest.config.* vitest.config.* vitest.workspace.* vite.config.* .mocharc.*",
        ..Convention::NONE
    },
    Convention {
        name: "pytest",
        lookups: &[
            Lookup::soft(DATA, Key("*DJANGO_SETTINGS_MODULE"), &[Module]).for_tests(),
            Lookup::soft("*.py", After("pytest_plugins=* pytest_plugins=[*"), &[Module]),
        ],
        loads: "**/conftest.py",
        test_settings: "pytest.ini .pytest.ini pytest.toml tox.ini",
        ..Convention::NONE
    },
    Convention {
        name: "Templates",
        lookups: &[
            Lookup::soft(
                TEMPLATES,
                After(TEMPLATE_TAGS),
                &[Named("templates"), Named("_includes"), Above],
            ),
            Lookup::soft("*.liquid", After("{%render {%include"), &[Named("snippets")])
                .with_forms("{}.liquid"),
            Lookup::soft("*.md", After("{%include"), &[Named("_includes")]),
            Lookup::soft(TEMPLATES, After("{%static"), &[Named("static")]),
            Lookup::soft(TEMPLATES, After("{%load*"), &[Named("templatetags")]).with_forms("{}.py"),
            Lookup::soft(
                "*.html *.tmpl *.gohtml",
                After("{{template {{partial partialCached"),
                &[Named("partials"), Named("_partials"), Above],
            )
            .with_forms("{} {}.html"),
            Lookup::soft(
                "*.html",
                After("~{ th:replace= th:insert= layout:decorate="),
                TEMPLATE_FOLDERS,
            )
            .with_forms("{}.html {}"),
            Lookup::soft("*.md *.html", After("{{%* {{<*"), &[Above]),
        ],
        ..Convention::NONE
    },
    Convention {
        name: "HTML and CSS",
        lookups: &[
            Lookup::hard(
                "*.html *.htm",
                After("<script*src= <img*src= <link*href= <source*src="),
                SERVED,
            ),
            Lookup::soft(MARKUP, After("src= href= poster= srcset= url( @{"), SERVED),
            Lookup::hard("*.css", After("@import url("), SERVED),
            Lookup::soft(STYLES, After("@import @import*, @use @forward"), &[Above])
                .with_forms(STYLE_FORMS),
            Lookup::soft(STYLES, After("url("), SERVED),
        ],
        ..Convention::NONE
    },
    Convention {
        name: "Docker",
        lookups: &[
            Lookup::hard(DOCKERFILES, Operand("COPY ADD"), &[Above]),
            Lookup::hard(
                COMPOSE,
                Key("services.*.build services.*.build.context services.*.extends.file include"),
                &[Folder],
            ),
            Lookup::soft(
                COMPOSE,
                Key("services.*.env_file services.*.dockerfile *.file"),
                &[Above],
            ),
        ],
        loads: "{,docker-}compose{,.override}.{yml,yaml}",
        ..Convention::NONE
    },
    Convention {
        name: "MkDocs",
        marker_files: "mkdocs.yml mkdocs.yaml",
        loads: "docs/index.md",
        ..Convention::NONE
    },
    Convention {
        name: "GitHub",
        lookups: &[
            Lookup::soft("CODEOWNERS", Line, &[Root]),
            Lookup::soft("*.yml *.yaml", Key("jobs.*uses jobs.*working-directory"), &[Root]),
        ],
        loads: ".github/{workflows/*,CODEOWNERS,dependabot.yml}",
        ..Convention::NONE
    },
    Convention {
        name: "Manifests",
        lookups: &[
            Lookup::hard(
                "package.json",
                Key("main module browser types typings bin bin.* exports exports.*"),
                &[Folder],
            )
            .with_forms(SCRIPT_FORMS),
            Lookup::hard(
                "pyproject.toml",
                Key("project.readme project.*.file tool.poetry.readme"),
                &[Folder],
            ),
            Lookup::soft(
                "pyproject.toml setup.cfg",
                Key("*scripts.* *entry-points.* *entry_points.*"),
                &[Module],
            ),
            Lookup::hard(
                "Cargo.toml",
                Key("*.path package.build package.license-file workspace.members"),
                &[Folder],
            ),
            Lookup::hard("pom.xml", After("<module>"), &[Folder]),
            Lookup::soft("*.xml", After("directory> Directory> <relativePath>"), &[Folder]),
            Lookup::soft("conf.py", After("_path=[* _logo= _favicon="), &[Folder]),
            Lookup::soft("conf.py", After("root_doc= master_doc="), &[Folder])
                .with_forms("{}.rst {}.md"),
            Lookup::soft("conf.py", After("_css_files=[* _js_files=[*"), &[Named("_static")]),
            Lookup::soft(
                "mkdocs.yml mkdocs.yaml",
                Key("extra_css extra_javascript theme.logo theme.favicon"),
                &[Named("docs")],
            ),
            Lookup::soft(
                "*",
                After("classpath: getResource( getResourceAsStream( ClassPathResource("),
                &[Named("resources")],
            ),
        ],
        ..Convention::NONE
    },
    Convention {
        name: "Task runners",
        lookups: &[
            Lookup::soft(
                "*",
                After("npm+run pnpm+run yarn+run bun+run npm+run-script"),
                &[Task("package.json")],
            ),
            Lookup::soft("*", After("make"), &[Task("Makefile")]),
            Lookup::soft("*", After("just"), &[Task("justfile"), Task("Justfile")]),
        ],
        ..Convention::NONE
    },
    Convention {
        name: "Settings and commands",
        lookups: &[
            Lookup::soft(
                DATA,
                Key(
                    "*baseUrl *context *members *directory *_dir *exclude *extraPaths *file *files *include \
                    *module *packages *path *paths *root *rootDir *rootDirs *roots *source *src *srcDir \
                    *typeRoots *where *workspaces",
                ),
                &[Folder, Root],
            ),
            Lookup::soft(
                "*.config.*",
                After("root: srcDir: rootDir: roots:[* publicDir: testDir:"),
                &[Folder],
            ),
            Lookup::soft(
                "*",
                After(
                    "open( readFile( readFileSync( ReadFile( read_to_string( sendFile( readdirSync(",
                ),
                &[Folder, Package, Root],
            ),
        ],
        ..Convention::NONE
    },
];
